#include "base/day.h"
#include "base/terminal.h"
#include "cmd/checkpoint.h"
#include "cmd/commands.h"
#include "memory/log.h"
#include "worktree/compare.h"
#include "worktree/land.h"

#define TITLE_COLUMNS 56

/* Takes our own options out of `argv`, and leaves what is for git. */
static void split_arguments(char **argv, GStrvBuilder *ours, GStrvBuilder *gits)
{
	g_strv_builder_add(ours, *argv++);
	for (; *argv && strcmp(*argv, "--"); argv++) {
		bool is_ours = !strcmp(*argv, "-h") || !strcmp(*argv, "--help") ||
			       !strcmp(*argv, "--skill") || g_str_has_prefix(*argv, "--skill=");
		g_strv_builder_add(is_ours ? ours : gits, *argv);
		if (!strcmp(*argv, "--skill") && argv[1])
			g_strv_builder_add(ours, *++argv);
	}
	g_strv_builder_addv(gits, (const char **)argv);
}

static bool has_operand(char **args)
{
	for (; *args; args++)
		if (!strcmp(*args, "-b") || !strcmp(*args, "-B") || !strcmp(*args, "--reason"))
			args += args[1] != NULL;
		else if (**args != '-' || (!strcmp(*args, "--") && args[1]))
			return true;
	return false;
}

static int worktree_add(char **argv)
{
	g_autofree char *skill = NULL;
	const GOptionEntry options[] = { OPTION_SKILL(&skill), { 0 } };
	const struct syntax syntax = {
		"worktree add [--skill <name>] [<git-worktree-add-options>] <path> [<commit>]",
		options, 0, 0
	};
	g_autoptr(GStrvBuilder) ours = g_strv_builder_new();
	g_autoptr(GStrvBuilder) gits = g_strv_builder_new();
	g_autoptr(GError) err = NULL;

	g_strv_builder_add_many(gits, "worktree", "add", NULL);
	split_arguments(argv, ours, gits);
	g_auto(GStrv) own = g_strv_builder_end(ours);
	g_auto(GStrv) args = g_strv_builder_end(gits);
	g_auto(GStrv) operands = cli_parse(own, &syntax);
	if (!has_operand(args + 2))
		return cli_usage(&syntax, "the path of the new worktree is missing");
	g_autoptr(Repo) repo = repo_open(&err);
	/* It keeps its turn to the end, so that no worktree starts from half a landing. */
	g_autoptr(Turn) turn = repo ? turn_take(repo, &err) : NULL;
	g_autoptr(Checkpoint) checkpoint = turn ? checkpoint_make(turn, skill, false, &err) : NULL;
	if (!checkpoint)
		return cli_fail(err);
	print_checkpoint(checkpoint, false);
	cli_flush();
	int status = git_run_attached(repo, (const char *const *)args, &err);
	return status < 0 ? cli_fail(err) : status;
}

static void print_landing(const struct landing *landing, bool quiet)
{
	if (landing->checkpoint)
		print_checkpoint(landing->checkpoint, quiet);
	cli_tell("%s", landing->said->str);
	if (quiet || !*landing->commit.hex)
		return;
	for_each_ptr(const char, path, landing->carried)
		cli_print("Carried over %s\n", path);
	cli_print("Landed %s at %.7s", landing->branch ? landing->branch : "a detached HEAD",
		  landing->commit.hex);
	if (landing->removed)
		cli_print("; removed %s%s", landing->path,
			  landing->branch_removed ? " and the branch" : "");
	cli_print("\n");
}

static cJSON *aside_to_json(const struct aside *aside)
{
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "folder", aside->folder);
	cJSON_AddStringToObject(json, "until", day_format(aside->last_day).text);
	json_add_strings(json, "paths", aside->paths);
	return json;
}

static cJSON *landing_to_json(const struct landing *landing, const char *typed, const GError *err)
{
	cJSON *json = cJSON_CreateObject();

	json_add_nonempty(json, "path", landing->path ? landing->path : typed);
	json_add_nonempty(json, "branch", landing->branch);
	json_add_nonempty(json, "checkpoint",
			  landing->checkpoint ? landing->checkpoint->commit.hex : NULL);
	json_add_nonempty(json, "commit", landing->commit.hex);
	json_add_strings(json, "carried", landing->carried);
	cJSON_AddBoolToObject(json, "removed", landing->removed);
	cJSON_AddItemToObject(json, "set_aside",
			      landing->aside ? aside_to_json(landing->aside) : cJSON_CreateNull());
	json_add_nonempty(json, "error", err ? err->message : NULL);
	return json;
}

/* One that is refused does not hold up the rest. */
static int land_each(struct repo *repo, char **paths, const struct land_options *options, bool json)
{
	g_autoptr(cJSON) results = cJSON_CreateObject();
	cJSON *landings = cJSON_AddArrayToObject(results, "landings");
	int status = 0;

	for (; *paths && status != EXIT_FATAL; paths++) {
		g_autoptr(Landing) landing = landing_new();
		g_autoptr(GError) err = NULL;
		bool landed = land(repo, *paths, options, landing, &err);
		print_landing(landing, json);
		cJSON_AddItemToArray(landings, landing_to_json(landing, *paths, err));
		if (!landed)
			status = cli_fail(err);
	}
	if (json)
		cli_print_json(results);
	return status;
}

static int worktree_land(char **argv)
{
	g_autofree char *skill = NULL;
	gboolean rebase = FALSE, keep = FALSE, json = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG(0, "rebase", &rebase, "rebase the branch, and make no merge commit"),
		OPTION_FLAG(0, "keep", &keep, "leave the worktree and its branch in place"),
		OPTION_SKILL(&skill),
		OPTION_JSON(&json),
		{ 0 },
	};
	const struct syntax syntax = {
		"worktree land [--rebase] [--keep] [--skill <name>] [--json] <path>...", options, 1,
		ANY_NUMBER
	};
	g_auto(GStrv) paths = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	if (!repo)
		return cli_fail(err);
	return land_each(repo, paths, &(struct land_options){ skill, rebase, keep }, json);
}

static void print_entry(const cJSON *entry)
{
	const struct kind *kind = kind_named(json_string(entry, "artifact"));
	const cJSON *number = json_member(entry, "number"),
		    *becomes = json_member(entry, "becomes");
	g_autofree char *name = cJSON_IsNull(number) ? g_strdup(kind->mapping_name)
						     : kind_cite(kind, number->valueint);
	g_autofree char *title =
		terminal_line(slice_of(json_string(entry, "title")), TITLE_COLUMNS);

	if (cJSON_Compare(number, becomes, true))
		cli_print("  %s: %s\n", name, title);
	else
		cli_print("  %s → %d: %s\n", name, becomes->valueint, title);
}

static void print_unlanded(const cJSON *lead)
{
	g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
	const cJSON *item;

	cJSON_ArrayForEach(item, json_member(lead, "entries")) {
		print_entry(item);
		g_hash_table_add(told, (char *)json_string(item, "path"));
	}
	cJSON_ArrayForEach(item, json_member(lead, "files"))
		if (!g_hash_table_contains(told, item->valuestring))
			cli_print("  changed: %s\n", item->valuestring);
}

static void print_comparison(const cJSON *json, const char *target)
{
	const char *branch = json_string(json, "branch");
	const cJSON *lacks = json_member(json, "lacks"), *fault;
	int commits = json_member(json, "commits")->valueint;
	int uncommitted = json_member(json, "uncommitted")->valueint;
	int entries = cJSON_GetArraySize(json_member(lacks, "entries"));
	int files = cJSON_GetArraySize(json_member(lacks, "files"));

	cli_print("%s [%s]: ", json_string(json, "path"), branch ? branch : "detached");
	if (cJSON_IsTrue(json_member(json, "squashed")))
		cli_print("squashed in, ");
	if (!commits && !uncommitted)
		cli_print("nothing to land");
	else
		cli_print("%d commit%s to land", commits, plural(commits));
	if (uncommitted)
		cli_print(", %d uncommitted file%s", uncommitted, plural(uncommitted));
	cli_print("%s%s\n", cJSON_IsTrue(json_member(json, "locked")) ? ", locked" : "",
		  cJSON_IsTrue(json_member(json, "missing")) ? ", folder missing" : "");
	print_unlanded(json_member(json, "unlanded"));
	if (files)
		cli_print("  its memory is behind %s: %d new %s, %d changed file%s\n", target,
			  entries, entries == 1 ? "entry" : "entries", files, plural(files));
	cJSON_ArrayForEach(fault, json_member(json, "faults"))
		cli_print("  cannot tell: %s\n", fault->valuestring);
}

static int worktree_list(char **argv)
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
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(GPtrArray) worktrees = repo ? worktrees_list(repo, &err) : NULL;
	const struct worktree *target =
		worktrees ? worktrees_find(worktrees, repo, into ? into : repo->top, &err) : NULL;
	cJSON *comparisons = target ? compare_worktrees(repo, worktrees, target, &err) : NULL;
	if (!comparisons)
		return cli_fail(err);
	g_autoptr(cJSON) result = cJSON_CreateObject();
	json_add_nonempty(result, "into", worktree_name(target));
	cJSON_AddItemToObject(result, "worktrees", comparisons);
	if (json) {
		cli_print_json(result);
		return 0;
	}
	cli_page(repo);
	for (const cJSON *each = comparisons->child; each; each = each->next)
		print_comparison(each, worktree_name(target));
	if (!comparisons->child)
		cli_print("There is no other worktree.\n");
	return 0;
}

int cmd_worktree(char **argv)
{
	static const struct command commands[] = {
		{ "add", worktree_add, "make a checkpoint, then a worktree" },
		{ "land", worktree_land,
		  "bring worktrees into the current branch, and remove them" },
		{ "list", worktree_list, "show what each worktree has yet to land" },
		{ 0 },
	};

	return cli_dispatch(argv, "worktree ", commands);
}
