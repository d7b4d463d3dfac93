#include "base/terminal.h"
#include "cmd/worktree.h"
#include "memory/log.h"
#include "worktree/compare.h"

#define TITLE_COLUMNS 56

static bool has_entries(const struct lead *lead, const char *path)
{
	for_each_ptr(const struct stray, stray, lead->entries)
		if (!strcmp(stray->path, path))
			return true;
	return false;
}

static char *name_of(const struct stray *stray)
{
	g_autofree char *name = stray->number == NO_NUMBER
					? g_strdup(stray->artifact->mapping_name)
					: artifact_cite(stray->artifact, stray->number);

	return stray->becomes == stray->number ? g_steal_pointer(&name)
					       : g_strdup_printf("%s → %ld", name, stray->becomes);
}

static void print_unlanded(const struct lead *lead)
{
	for_each_ptr(const struct stray, stray, lead->entries) {
		g_autofree char *name = name_of(stray);
		g_autofree char *title = terminal_line(slice_of(stray->title), TITLE_COLUMNS);
		cli_print("  %s: %s\n", name, title);
	}
	for_each_ptr(const char, path, lead->files)
		if (!has_entries(lead, path))
			cli_print("  changed: %s\n", path);
}

static void print_survey(const struct survey *survey, const struct sibling *target)
{
	const struct sibling *sibling = survey->sibling;
	const struct lead *behind = &survey->behind;

	cli_print("%s [%s]: ", sibling->path, sibling->branch ? sibling_name(sibling) : "detached");
	cli_print("%zu commit%s to land", survey->commits, plural(survey->commits));
	if (survey->uncommitted)
		cli_print(", %zu uncommitted file%s", survey->uncommitted,
			  plural(survey->uncommitted));
	cli_print("%s%s\n", sibling->locked ? ", locked" : "",
		  sibling_exists(sibling) ? "" : ", folder missing");
	print_unlanded(&survey->unlanded);
	if (behind->files->len)
		cli_print("  its memory is behind %s: %u new %s, %u changed file%s\n",
			  sibling_name(target), behind->entries->len,
			  behind->entries->len == 1 ? "entry" : "entries", behind->files->len,
			  plural(behind->files->len));
	for_each_ptr(const char, fault, survey->faults)
		cli_print("  cannot tell: %s\n", fault);
}

static void add_lead(cJSON *json, const char *key, const struct lead *lead, bool with_forecast)
{
	cJSON *object = cJSON_AddObjectToObject(json, key);
	cJSON *entries = cJSON_AddArrayToObject(object, "entries");

	for_each_ptr(const struct stray, stray, lead->entries) {
		cJSON *entry = cJSON_CreateObject();
		json_add_nonempty(entry, "artifact", stray->artifact->name);
		json_add_nonempty(entry, "path", stray->path);
		json_add_number(entry, "number", stray->number);
		if (with_forecast)
			json_add_number(entry, "becomes", stray->becomes);
		json_add_nonempty(entry, "title", stray->title);
		cJSON_AddItemToArray(entries, entry);
	}
	json_add_strings(object, "files", lead->files);
}

static cJSON *survey_to_json(const struct survey *survey)
{
	const struct sibling *sibling = survey->sibling;
	cJSON *json = cJSON_CreateObject();

	json_add_nonempty(json, "path", sibling->path);
	json_add_nonempty(json, "branch", sibling->branch ? sibling_name(sibling) : NULL);
	json_add_nonempty(json, "head", sibling->head.hex);
	cJSON_AddBoolToObject(json, "locked", sibling->locked);
	cJSON_AddBoolToObject(json, "missing", !sibling_exists(sibling));
	json_add_count(json, "commits", survey->commits);
	json_add_count(json, "uncommitted", survey->uncommitted);
	add_lead(json, "unlanded", &survey->unlanded, true);
	cJSON_AddBoolToObject(json, "behind", survey->behind.files->len > 0);
	add_lead(json, "lacks", &survey->behind, false);
	json_add_strings(json, "faults", survey->faults);
	return json;
}

static void print_json(const GPtrArray *surveys, const struct sibling *target)
{
	g_autoptr(cJSON) json = cJSON_CreateObject();

	json_add_nonempty(json, "into", sibling_name(target));
	cJSON *worktrees = cJSON_AddArrayToObject(json, "worktrees");
	for_each_ptr(const struct survey, survey, surveys)
		cJSON_AddItemToArray(worktrees, survey_to_json(survey));
	cli_print_json(json);
}

int worktree_list(char **argv)
{
	g_autofree char *into = NULL;
	gboolean json = FALSE;
	const GOptionEntry options[] = {
		OPTION_TEXT(0, "into", &into, "path",
			    "compare with that worktree, not with this one"),
		OPTION_JSON(&json),
		{ 0 },
	};
	const struct syntax syntax = { "worktree list [--into <path>] [--json]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!operands)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(GPtrArray) siblings = repo ? siblings_list(repo, &err) : NULL;
	const struct sibling *target =
		siblings ? siblings_find(siblings, repo, into ? into : repo->top, &err) : NULL;
	g_autoptr(GPtrArray) surveys =
		target ? survey_worktrees(repo, siblings, target, &err) : NULL;
	if (!surveys)
		return cli_fail(err);
	if (json) {
		print_json(surveys, target);
		return 0;
	}
	cli_page(repo);
	for_each_ptr(const struct survey, survey, surveys)
		print_survey(survey, target);
	if (!surveys->len)
		cli_print("There is no other worktree.\n");
	return 0;
}
