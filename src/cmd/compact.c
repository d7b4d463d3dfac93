#include "edit/compact.h"
#include "cli/change.h"
#include "cmd/commands.h"

static void say_entries(GString *out, const cJSON *file, const char *key, const char *verb)
{
	const struct kind *kind = kind_named(json_string(file, "artifact"));
	const cJSON *item;

	cJSON_ArrayForEach(item, json_member(file, key)) {
		const cJSON *number = json_member(item, "number");
		g_autofree char *name = cJSON_IsNumber(number) ? kind_cite(kind, number->valueint)
							       : g_strdup("an item");
		g_string_append_printf(out, "%s %s: %s\n", verb, name, json_string(item, "title"));
	}
}

static void say_file(struct change *change, const cJSON *file)
{
	int waiting = cJSON_GetArraySize(json_member(file, "waiting"));

	say_entries(change->said, file, "archived", change->dry_run ? "Would archive" : "Archived");
	say_entries(change->said, file, "dropped", change->dry_run ? "Would drop" : "Dropped");
	if (waiting)
		g_string_append_printf(
			change->said,
			"%s keeps %d over its limits until the trunk's commits hold the text\n",
			json_string(file, "path"), waiting);
}

static bool draw_up(struct change *change, void *names, GError **err)
{
	g_autoptr(GPtrArray) paths = compaction_select(change->transaction, names, err);
	cJSON *files = cJSON_AddArrayToObject(change->result, "files"), *file;

	if (!paths)
		return false;
	/* One broken log does not hold up the others. */
	for_each_ptr(const char, path, paths) {
		g_autoptr(GError) failure = NULL;
		if (!compaction_run(change->transaction, path, files, &failure))
			change->status = cli_fail(failure);
	}
	cJSON_ArrayForEach(file, files)
		say_file(change, file);
	return true;
}

int cmd_compact(char **argv)
{
	struct change change = { .unjudged = true };
	const GOptionEntry options[] = { OPTION_DRY_RUN(&change.dry_run),
					 OPTION_JSON(&change.json),
					 { 0 } };
	const struct syntax syntax = { "compact [--dry-run] [--json] [<artifact> | <path>]...",
				       options, 0, ANY_NUMBER };
	g_auto(GStrv) names = cli_parse(argv, &syntax);

	return change_run(&change, draw_up, names);
}
