#include "cli/recall.h"

#include "memory/entity.h"
#include "memory/objective.h"

static bool recall_file(struct project *project, const struct kind *kind, const char *path,
			long depth, GPtrArray *histories, GError **err)
{
	struct history *history = history_load(project, kind, path, depth, err);

	if (!history)
		return false;
	g_ptr_array_add(histories, history);
	for_each_ptr(const GError, fault, history->faults)
		cli_tell("warning: %s\n", fault->message);
	return true;
}

bool histories_load(struct project *project, const struct kind *kind, const char *objective,
		    long depth, GPtrArray *histories, GError **err)
{
	bool found = false;

	if (kind->path)
		return recall_file(project, kind, NULL, depth, histories, err);
	g_autoptr(GPtrArray) paths = history_paths(project, kind, depth, err);
	g_autoptr(GPtrArray) objectives = paths ? objectives_list(project, err) : NULL;
	if (!objectives)
		return false;
	for_each_ptr(const char, path, objectives)
		if (entity_kind_at(path) == ENTITY_OBJECTIVE)
			g_ptr_array_add(paths, g_strdup(path));
	for_each_ptr(const char, path, paths) {
		g_autofree char *name = objective_name(path);
		if (objective && strcmp(name, objective))
			continue;
		found = true;
		/* Entities are never compacted, so the present has them all. */
		if (!recall_file(project, kind, path,
				 entity_kind_at(path) == ENTITY_OBJECTIVE ? HISTORY_PRESENT : depth,
				 histories, err))
			return false;
	}
	return found || !objective || error_refuse(err, "there is no objective '%s'", objective);
}

GPtrArray *histories_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)history_free);
}

bool histories_warn_if_cut(const GPtrArray *histories)
{
	for_each_ptr(const struct history, history, histories)
		if (history->cut) {
			cli_tell(
				"warning: history is cut in this shallow clone, so older text may be missing\n"
				"hint: 'git fetch --unshallow' brings the rest\n");
			return true;
		}
	return false;
}

char *history_objective(const struct history *history)
{
	return history->kind->reach == REACH_FOLDER ? objective_name(history->path) : NULL;
}

cJSON *past_entry_to_json(const struct history *history, const struct past_entry *entry)
{
	g_autofree char *objective = history_objective(history);
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "artifact", history->kind->name);
	cJSON_AddStringToObject(json, "tier", tier_names[entry->tier]);
	json_add_optional(json, "id", entry->id);
	json_add_optional(json, "objective", objective);
	json_add_copy(json, "entry", past_entry_fields(entry));
	return json;
}
