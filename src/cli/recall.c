#include "cli/recall.h"

struct recaller *recaller_open(GError **err)
{
	g_autoptr(Recaller) recaller = g_new0(struct recaller, 1);

	if (!(recaller->repo = repo_open(err)))
		return NULL;
	recaller->sought = NO_NUMBER;
	recaller->files = snapshot_of_worktree(recaller->repo);
	recaller->layout = layout_load(recaller->files, err);
	return recaller->layout ? g_steal_pointer(&recaller) : NULL;
}

void recaller_free(struct recaller *recaller)
{
	g_clear_pointer(&recaller->layout, layout_free);
	g_clear_pointer(&recaller->files, snapshot_free);
	g_clear_pointer(&recaller->repo, repo_free);
	g_free(recaller);
}

static bool recall_file(struct recaller *recaller, const struct kind *kind, const char *path,
			enum history_depth depth, GPtrArray *histories, GError **err)
{
	struct history *history =
		recaller->sought != NO_NUMBER
			? history_load_for(recaller->files, recaller->layout, kind, path,
					   recaller->sought, err)
			: history_load(recaller->files, recaller->layout, kind, path, depth, err);

	if (!history)
		return false;
	g_ptr_array_add(histories, history);
	for_each_ptr(const GError, fault, history->faults)
		cli_tell("warning: %s\n", fault->message);
	return true;
}

bool recaller_load(struct recaller *recaller, const struct kind *kind, const char *objective,
		   enum history_depth depth, GPtrArray *histories, GError **err)
{
	bool found = false;

	if (kind->path)
		return recall_file(recaller, kind, NULL, depth, histories, err);
	g_autoptr(GPtrArray) paths = history_paths(recaller->files, kind, depth, err);
	if (!paths)
		return false;
	for_each_ptr(const char, path, paths) {
		g_autofree char *name = objective_of_path(path);
		if (objective && strcmp(name, objective))
			continue;
		found = true;
		if (!recall_file(recaller, kind, path, depth, histories, err))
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
	return history->kind->reach == REACH_FOLDER ? objective_of_path(history->path) : NULL;
}

cJSON *past_entry_to_json(const struct history *history, const struct past_entry *entry)
{
	g_autofree char *objective = history_objective(history);
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "artifact", history->kind->name);
	cJSON_AddStringToObject(json, "tier", tier_names[entry->tier]);
	json_add_optional(json, "id", entry->id);
	json_add_optional(json, "objective", objective);
	json_add_copy(json, "entry", entry->fields);
	return json;
}
