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
	g_autofree char *name = stray->number == NO_NUMBER ? g_strdup(stray->kind->mapping_name)
							   : kind_cite(stray->kind, stray->number);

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

static void print_comparison(const struct comparison *comparison, const struct worktree *target)
{
	const struct worktree *worktree = comparison->worktree;
	const struct lead *behind = &comparison->behind;

	cli_print("%s [%s]: ", worktree->path,
		  worktree->branch ? worktree_name(worktree) : "detached");
	cli_print("%zu commit%s to land", comparison->commits, plural(comparison->commits));
	if (comparison->uncommitted)
		cli_print(", %zu uncommitted file%s", comparison->uncommitted,
			  plural(comparison->uncommitted));
	cli_print("%s%s\n", worktree->locked ? ", locked" : "",
		  worktree_exists(worktree) ? "" : ", folder missing");
	print_unlanded(&comparison->unlanded);
	if (behind->files->len)
		cli_print("  its memory is behind %s: %u new %s, %u changed file%s\n",
			  worktree_name(target), behind->entries->len,
			  behind->entries->len == 1 ? "entry" : "entries", behind->files->len,
			  plural(behind->files->len));
	for_each_ptr(const char, fault, comparison->faults)
		cli_print("  cannot tell: %s\n", fault);
}

static void add_lead(cJSON *json, const char *key, const struct lead *lead, bool with_forecast)
{
	cJSON *object = cJSON_AddObjectToObject(json, key);
	cJSON *entries = cJSON_AddArrayToObject(object, "entries");

	for_each_ptr(const struct stray, stray, lead->entries) {
		cJSON *entry = cJSON_CreateObject();
		json_add_nonempty(entry, "artifact", stray->kind->name);
		json_add_nonempty(entry, "path", stray->path);
		json_add_number(entry, "number", stray->number);
		if (with_forecast)
			json_add_number(entry, "becomes", stray->becomes);
		json_add_nonempty(entry, "title", stray->title);
		cJSON_AddItemToArray(entries, entry);
	}
	json_add_strings(object, "files", lead->files);
}

static cJSON *comparison_to_json(const struct comparison *comparison)
{
	const struct worktree *worktree = comparison->worktree;
	cJSON *json = cJSON_CreateObject();

	json_add_nonempty(json, "path", worktree->path);
	json_add_nonempty(json, "branch", worktree->branch ? worktree_name(worktree) : NULL);
	json_add_nonempty(json, "head", worktree->head.hex);
	cJSON_AddBoolToObject(json, "locked", worktree->locked);
	cJSON_AddBoolToObject(json, "missing", !worktree_exists(worktree));
	json_add_count(json, "commits", comparison->commits);
	json_add_count(json, "uncommitted", comparison->uncommitted);
	add_lead(json, "unlanded", &comparison->unlanded, true);
	cJSON_AddBoolToObject(json, "behind", comparison->behind.files->len > 0);
	add_lead(json, "lacks", &comparison->behind, false);
	json_add_strings(json, "faults", comparison->faults);
	return json;
}

static void print_json(const GPtrArray *comparisons, const struct worktree *target)
{
	g_autoptr(cJSON) json = cJSON_CreateObject();

	json_add_nonempty(json, "into", worktree_name(target));
	cJSON *worktrees = cJSON_AddArrayToObject(json, "worktrees");
	for_each_ptr(const struct comparison, comparison, comparisons)
		cJSON_AddItemToArray(worktrees, comparison_to_json(comparison));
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
	g_autoptr(GPtrArray) worktrees = repo ? worktrees_list(repo, &err) : NULL;
	const struct worktree *target =
		worktrees ? worktrees_find(worktrees, repo, into ? into : repo->top, &err) : NULL;
	g_autoptr(GPtrArray) comparisons =
		target ? compare_worktrees(repo, worktrees, target, &err) : NULL;
	if (!comparisons)
		return cli_fail(err);
	if (json) {
		print_json(comparisons, target);
		return 0;
	}
	cli_page(repo);
	for_each_ptr(const struct comparison, comparison, comparisons)
		print_comparison(comparison, target);
	if (!comparisons->len)
		cli_print("There is no other worktree.\n");
	return 0;
}
