#include "edit/compact.h"

#include "history/trunk-text.h"
#include "memory/entity.h"

static bool is_frozen(struct draft *draft, const struct artifact *artifact)
{
	return entity_replaces(artifact) && entity_mode(draft->files);
}

static bool add_kind(struct draft *draft, enum artifact_id id, GPtrArray *paths, GError **err)
{
	GPtrArray *found = !artifacts[id].path || layout_path(draft->layout, id, err)
				   ? layout_list_kind(draft->layout, id, draft->files, err)
				   : NULL;

	if (found)
		g_ptr_array_extend_and_steal(paths, found);
	return found;
}

/* `name` is an artifact's, or the path of a file. */
static bool add_named(struct draft *draft, const char *name, GPtrArray *paths, GError **err)
{
	g_autofree char *path = repo_relative_path(draft->repo, name, err);
	const struct artifact *at_path = path ? layout_classify(draft->layout, path) : NULL;
	const struct artifact *artifact = at_path ? at_path : artifact_named(name);

	if (!path)
		return false;
	if (!artifact || !artifact->compacts) {
		error_refuse(err, "'%s' is not a log that compacts", name);
		return error_hint(err, "name decisions, progress, health, experiments or todo");
	}
	if (is_frozen(draft, artifact))
		return error_refuse(err, "'%s' is frozen: this project keeps entities", name);
	if (!at_path)
		return add_kind(draft, artifact->id, paths, err);
	g_ptr_array_add(paths, g_steal_pointer(&path));
	return true;
}

GPtrArray *compaction_select(struct draft *draft, char **names, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (enum artifact_id id = 0; !*names && id < ARTIFACT_COUNT; id++)
		if (artifacts[id].compacts && !is_frozen(draft, &artifacts[id]) &&
		    !add_kind(draft, id, paths, err))
			return NULL;
	for (; *names; names++)
		if (!add_named(draft, *names, paths, err))
			return NULL;
	return g_steal_pointer(&paths);
}

static void describe(cJSON *file, const char *key, const struct entry *entry)
{
	g_autofree char *title = log_summarise(entry->title);
	cJSON *item = cJSON_CreateObject();

	json_add_number(item, "number", entry->number);
	cJSON_AddStringToObject(item, "title", title);
	cJSON_AddItemToArray(json_member(file, key), item);
}

bool compaction_run(struct draft *draft, const char *path, cJSON *reports, GError **err)
{
	const struct artifact *artifact = layout_classify(draft->layout, path);
	g_autoptr(Log) log = draft_read(draft, artifact, path, err);
	g_autoptr(Holdings) holdings = holdings_new(draft->repo, artifact, path);
	struct compaction how = { 0 };

	if (!log || !limits_load(draft->repo, artifact, &how.limits, err))
		return false;
	if (!compact_is_due(log, &how))
		return true;
	g_autofree enum fate *ideal = compact_plan(log, &how);
	g_autofree enum fate *fates =
		compact_plan(log, &(struct compaction){ how.limits, holdings_hold, holdings });
	if (!holdings_were_read(holdings, err) ||
	    !draft_put(draft, path, compact_apply(log, fates, err)))
		return error_in_file(err, path);

	cJSON *file = cJSON_CreateObject();
	cJSON_AddItemToArray(reports, file);
	cJSON_AddStringToObject(file, "path", path);
	cJSON_AddStringToObject(file, "artifact", artifact->name);
	for (const char *const *key = ARGS("archived", "dropped", "waiting"); *key; key++)
		cJSON_AddArrayToObject(file, *key);
	for (size_t i = 0; i < log->count; i++)
		if (fates[i] != FATE_STAYS)
			describe(file, fates[i] == FATE_ARCHIVED ? "archived" : "dropped",
				 &log->entries[i]);
		else if (ideal[i] != FATE_STAYS)
			describe(file, "waiting", &log->entries[i]);
	return true;
}
