#include "base/day.h"
#include "cmd/checkpoint.h"
#include "cmd/worktree.h"
#include "worktree/land.h"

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

int worktree_land(char **argv)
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

	if (!paths)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	if (!repo)
		return cli_fail(err);
	return land_each(repo, paths, &(struct land_options){ skill, rebase, keep }, json);
}
