#include "settle/catch-up.h"
#include "cli/generated.h"
#include "cli/settle-report.h"
#include "cmd/commands.h"
#include "git/refs.h"
#include "merge/forecast.h"

static const char *const state_names[] = { "needless", "landed",   "maintenance", "ready",
					   "done",     "conflict", "failed" };

static bool has_merge(const struct caught_branch *branch)
{
	return branch->state == CATCH_UP_READY || branch->state == CATCH_UP_DONE;
}

static cJSON *branch_to_json(const struct caught_branch *branch)
{
	cJSON *json = JSON_OF({ "branch", ref_short_name(branch->ref) },
			      { "trunk", ref_short_name(branch->trunk) },
			      { "state", state_names[branch->state] });
	cJSON *moves = cJSON_AddArrayToObject(json, "moves");
	cJSON *conflicts = cJSON_AddArrayToObject(json, "conflicts");

	for (guint i = 0; has_merge(branch) && i < branch->report.moves->len; i++)
		cJSON_AddItemToArray(
			moves, move_to_json(&g_array_index(branch->report.moves, struct move, i)));
	for (guint i = 0; branch->conflicts && i < branch->conflicts->len; i++)
		json_append_text(conflicts, branch->conflicts->pdata[i]);
	json_add_text(json, "commit", has_merge(branch) ? branch->merge.hex : NULL);
	json_add_text(json, "reason", branch->reason);
	return json;
}

static void tell(const struct caught_branch *branch, bool was_named)
{
	const char *name = ref_short_name(branch->ref), *trunk = ref_short_name(branch->trunk);

	switch (branch->state) {
	case CATCH_UP_NEEDLESS:
	case CATCH_UP_LANDED:
		if (was_named)
			cli_print("%s needs nothing%s\n", name,
				  branch->state == CATCH_UP_LANDED ? "; it has landed" : "");
		break;
	case CATCH_UP_MAINTENANCE:
		cli_print("Skipped %s, which looks like a maintenance branch\n", name);
		break;
	case CATCH_UP_READY:
		cli_print("Would merge %s into %s (%.7s); use --push to do it\n", trunk, name,
			  branch->merge.hex);
		break;
	case CATCH_UP_DONE:
		cli_print("Merged %s into %s (%.7s)\n", trunk, name, branch->merge.hex);
		break;
	case CATCH_UP_CONFLICT:
		for_each_ptr(const char, path, branch->conflicts)
			cli_tell("%s: %s conflicts with %s in '%s'\n",
				 was_named ? "error" : "warning", name, trunk, path);
		cli_tell("hint: it is left to its author, who can run 'git merge %s'\n", trunk);
		break;
	case CATCH_UP_FAILED:
		cli_tell("error: cannot catch up %s: %s\n", name, branch->reason);
	}
	cli_flush();
	if (has_merge(branch))
		settle_report_tell(&branch->report, "Settled");
}

int cmd_catch_up(char **argv)
{
	gboolean all = FALSE, push = FALSE, json = FALSE;
	g_autofree char *trunk = NULL;
	const GOptionEntry options[] = {
		OPTION_FLAG(0, "all", &all, "every branch but trunks and maintenance branches"),
		OPTION_FLAG(0, "push", &push, "fetch, and advance the remote's branches"),
		OPTION_TEXT(0, "trunk", &trunk, "branch",
			    "the branch that they will be merged into"),
		OPTION_JSON(&json),
		{ 0 },
	};
	const struct syntax syntax = {
		"catch-up [--push] [--trunk <branch>] [--json] (--all | <branch>...)", options, 0,
		ANY_NUMBER
	};
	g_auto(GStrv) names = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (all == (*names != NULL))
		return cli_usage(&syntax, "give either --all or branches");
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(GPtrArray) branches =
		repo ? catch_up(repo,
				&(struct catch_up_options){ names, trunk, push, generated_merge },
				&err)
		     : NULL;
	if (!branches)
		return cli_fail(err);

	g_autoptr(cJSON) result = cJSON_CreateObject();
	cJSON *rows = cJSON_AddArrayToObject(result, "branches");
	bool failed = false, is_quiet = all;
	for_each_ptr(const struct caught_branch, branch, branches) {
		if (json)
			cJSON_AddItemToArray(rows, branch_to_json(branch));
		else
			tell(branch, !all);
		is_quiet &= branch->state <= CATCH_UP_LANDED;
		failed |= branch->state == CATCH_UP_FAILED ||
			  (branch->state == CATCH_UP_CONFLICT && !all);
	}
	if (json)
		cli_print_json(result);
	else if (is_quiet)
		cli_print("No branch needs anything.\n");
	return failed ? EXIT_REFUSED : 0;
}
