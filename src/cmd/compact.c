#include "cli/change.h"
#include "cmd/commands.h"
#include "history/trunk-text.h"
#include "memory/conform.h"

static bool add_kind(struct transaction *transaction, enum kind_id id, GPtrArray *paths,
		     GError **err)
{
	GPtrArray *found = !kinds[id].path || layout_path(transaction->project->layout, id, err)
				   ? layout_list_kind(transaction->project->layout, id,
						      transaction->files, err)
				   : NULL;

	if (found)
		g_ptr_array_extend_and_steal(paths, found);
	return found;
}

/* `name` is an artifact's, or the path of a file. */
static bool add_named(struct transaction *transaction, const char *name, GPtrArray *paths,
		      GError **err)
{
	g_autofree char *path = repo_relative_path(transaction->repo, name, err);
	const struct kind *at_path = path ? project_kind(transaction->project, path) : NULL;
	const struct kind *kind = at_path ? at_path : kind_named(name);

	if (!path)
		return false;
	if (!kind || !kind->compacts) {
		error_refuse(err, "'%s' is not a log that compacts", name);
		return error_hint(err, "name decisions, progress, health, experiments or todo");
	}
	if (project_freezes(transaction->project, kind))
		return error_refuse(err, "'%s' is frozen: this project keeps entities", name);
	if (!at_path)
		return add_kind(transaction, kind->id, paths, err);
	g_ptr_array_add(paths, g_steal_pointer(&path));
	return true;
}

/* With no names, all logs. */
static GPtrArray *select_logs(struct transaction *transaction, char **names, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (enum kind_id id = 0; !*names && id < KIND_COUNT; id++)
		if (kinds[id].compacts && !project_freezes(transaction->project, &kinds[id]) &&
		    !add_kind(transaction, id, paths, err))
			return NULL;
	for (; *names; names++)
		if (!add_named(transaction, *names, paths, err))
			return NULL;
	return g_steal_pointer(&paths);
}

/* Adds the entry to the list `key` of `file`; and says so, if there is a `verb`. */
static void report(struct change *change, cJSON *file, const char *key, const char *verb,
		   const struct entry *entry)
{
	g_autofree char *title = log_summarise(entry->title);
	g_autofree char *name = entry->number == NO_NUMBER
					? g_strdup("an item")
					: kind_cite(entry->log->kind, entry->number);
	cJSON *item = cJSON_CreateObject();

	json_add_number(item, "number", entry->number);
	cJSON_AddStringToObject(item, "title", title);
	cJSON_AddItemToArray(json_member(file, key), item);
	if (verb)
		g_string_append_printf(change->said, "%s %s: %s\n", verb, name, title);
}

static bool compact_log(struct change *change, const char *path, cJSON *files, GError **err)
{
	struct transaction *transaction = change->transaction;
	const struct kind *kind = project_kind(transaction->project, path);
	g_autoptr(Log) log = transaction_read(transaction, kind, path, err);
	struct compaction how = { 0 };
	g_autofree enum fate *fates =
		log ? compact_plan_held(transaction->repo, log, path, NULL, &how.limits, err)
		    : NULL;

	if (!fates || !compact_is_due(log, &how))
		return fates;
	g_autofree enum fate *ideal = compact_plan(log, &how);
	if (!transaction_put(transaction, path, compact_apply(log, fates, err)))
		return error_in_file(err, path);

	cJSON *file = cJSON_CreateObject();
	cJSON_AddItemToArray(files, file);
	cJSON_AddStringToObject(file, "path", path);
	cJSON_AddStringToObject(file, "artifact", kind->name);
	for (const char *const *key = ARGS("archived", "dropped", "waiting"); *key; key++)
		cJSON_AddArrayToObject(file, *key);
	for (size_t i = 0; i < log->count; i++)
		if (fates[i] == FATE_ARCHIVED)
			report(change, file, "archived",
			       change->dry_run ? "Would archive" : "Archived", &log->entries[i]);
	for (size_t i = 0; i < log->count; i++)
		if (fates[i] == FATE_DROPPED)
			report(change, file, "dropped", change->dry_run ? "Would drop" : "Dropped",
			       &log->entries[i]);
		else if (fates[i] == FATE_STAYS && ideal[i] != FATE_STAYS)
			report(change, file, "waiting", NULL, &log->entries[i]);
	int waiting = cJSON_GetArraySize(json_member(file, "waiting"));
	if (waiting)
		g_string_append_printf(
			change->said,
			"%s keeps %d over its limits until the trunk's commits hold the text\n",
			path, waiting);
	return true;
}

static bool draw_up(struct change *change, void *names, GError **err)
{
	g_autoptr(GPtrArray) paths = select_logs(change->transaction, names, err);
	cJSON *files = cJSON_AddArrayToObject(change->result, "files");

	/* One broken log does not hold up the others. */
	for (guint i = 0; paths && i < paths->len; i++) {
		g_autoptr(GError) failure = NULL;
		struct project *project = change->transaction->project;
		/* Before, for the rows' order says which are old; after, for the archive's. */
		if (!conform_file(project, paths->pdata[i], &failure) ||
		    !compact_log(change, paths->pdata[i], files, &failure) ||
		    !conform_file(project, paths->pdata[i], &failure))
			change->status = cli_fail(failure);
	}
	return paths;
}

int cmd_compact(char **argv)
{
	struct change change = { .unchecked = true };
	const GOptionEntry options[] = { OPTION_DRY_RUN(&change.dry_run),
					 OPTION_JSON(&change.json),
					 { 0 } };
	const struct syntax syntax = { "compact [--dry-run] [--json] [<artifact> | <path>]...",
				       options, 0, ANY_NUMBER };
	g_auto(GStrv) names = cli_parse(argv, &syntax);

	return change_run(&change, draw_up, names);
}
