#include "cmd/commands.h"
#include "memory/entity.h"
#include "memory/holdings.h"
#include "workflow/draft.h"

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
	if (!artifact || !artifact->compacts)
		return error_refuse(err, "'%s' is not a log that compacts", name) ||
		       error_hint(err, "name decisions, progress, health, experiments or todo");
	if (is_frozen(draft, artifact))
		return error_refuse(err, "'%s' is frozen: this project keeps entities", name);
	if (!at_path)
		return add_kind(draft, artifact->id, paths, err);
	g_ptr_array_add(paths, g_steal_pointer(&path));
	return true;
}

static GPtrArray *select_logs(struct draft *draft, char **names, GError **err)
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

/* Adds a report to `files` if the log is over its limits. */
static bool compact_file(struct draft *draft, const char *path, cJSON *files, GError **err)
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
	if (!draft_put(draft, path, compact_apply(log, fates, err)))
		return error_in_file(err, path);

	cJSON *file = cJSON_CreateObject();
	cJSON_AddItemToArray(files, file);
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

static void print_entries(const cJSON *file, const char *key, const char *verb)
{
	const struct artifact *artifact = artifact_named(json_string(file, "artifact"));
	const cJSON *item;

	cJSON_ArrayForEach(item, json_member(file, key)) {
		const cJSON *number = json_member(item, "number");
		g_autofree char *name = cJSON_IsNumber(number)
						? artifact_cite(artifact, number->valueint)
						: g_strdup("an item");
		cli_print("%s %s: %s\n", verb, name, json_string(item, "title"));
	}
}

static void print_report(const cJSON *files, bool dry_run)
{
	const cJSON *file;

	cJSON_ArrayForEach(file, files) {
		int waiting = cJSON_GetArraySize(json_member(file, "waiting"));
		print_entries(file, "archived", dry_run ? "Would archive" : "Archived");
		print_entries(file, "dropped", dry_run ? "Would drop" : "Dropped");
		if (waiting)
			cli_print(
				"%s keeps %d over its limits until the trunk's commits hold the text\n",
				json_string(file, "path"), waiting);
	}
}

int cmd_compact(char **argv)
{
	gboolean dry_run = FALSE, as_json = FALSE;
	const GOptionEntry options[] = { OPTION_FLAG('n', "dry-run", &dry_run,
						     "say what would move, and change nothing"),
					 OPTION_JSON(&as_json),
					 { 0 } };
	const struct syntax syntax = { "compact [--dry-run] [--json] [<artifact> | <path>]...",
				       options, 0, ANY_NUMBER };
	g_auto(GStrv) names = cli_parse(argv, &syntax);

	if (!names)
		return EXIT_USAGE;
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Draft) draft = repo ? draft_begin(repo, &err) : NULL;
	g_autoptr(GPtrArray) paths = draft ? select_logs(draft, names, &err) : NULL;
	if (!paths)
		return cli_fail(err);

	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON *files = cJSON_AddArrayToObject(json, "files");
	int status = 0;
	/* One broken log does not hold up the others. */
	for_each_ptr(const char, path, paths) {
		g_autoptr(GError) failure = NULL;
		if (!compact_file(draft, path, files, &failure))
			status = cli_fail(failure);
	}
	if (!dry_run && !draft_write(draft, &err))
		return cli_fail(err);
	if (as_json)
		cli_print_json(json);
	else
		print_report(files, dry_run);
	return status;
}
