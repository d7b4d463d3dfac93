#include "settle/resolve.h"
#include "cli/settle-report.h"
#include "cmd/commands.h"
#include "git/operation.h"
#include "install/diagnose.h"

static bool later_commits_lack_hooks(struct repo *repo)
{
	g_auto(Operation) operation = { 0 };
	bool replaying = operation_read(repo, &operation, NULL) && operation.sequence;
	g_autofree char *missing = replaying ? diagnose_missing_hooks(repo) : NULL;

	return missing;
}

int cmd_resolve(char **argv)
{
	gboolean force = FALSE;
	const struct syntax syntax = {
		"resolve [--force]",
		(const GOptionEntry[]){
			OPTION_FLAG('f', "force", &force,
				    "discard edits made to the conflicted artifacts"),
			{ 0 } },
		0, 0
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GPtrArray) conflicts = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GError) err = NULL;
	g_auto(SettleReport) report;

	settle_report_init(&report);
	g_autoptr(Repo) repo = repo_open(&err);
	if (!repo || !resolve(repo, force, &report, conflicts, &err))
		return cli_fail(err);
	settle_report_tell(&report, "Resolved");
	for_each_ptr(const char, path, conflicts)
		cli_tell("error: '%s' has a true conflict\n", path);
	if (conflicts->len)
		cli_tell(
			"hint: choose a side, 'git add' the file, and run 'git agentera resolve' again to move the mentions\n");
	if (later_commits_lack_hooks(repo))
		cli_tell(
			"hint: run 'git agentera init' before you continue, or the mentions in later commits will not move\n");
	return conflicts->len ? EXIT_REFUSED : 0;
}
