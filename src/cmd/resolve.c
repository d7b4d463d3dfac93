#include "settle/resolve.h"
#include "cli/settle-report.h"
#include "cmd/commands.h"
#include "install/diagnose.h"

static bool later_commits_lack_hooks(struct repo *repo)
{
	bool replaying = repo_git_path_exists(repo, "rebase-merge") ||
			 repo_git_path_exists(repo, "rebase-apply") ||
			 repo_git_path_exists(repo, "sequencer");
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
	g_auto(Settlement) settlement;

	settlement_init(&settlement);
	if (!operands)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	if (!repo || !resolve(repo, force, &settlement, conflicts, &err))
		return cli_fail(err);
	settlement_report(&settlement, "Resolved");
	for_each_ptr(const char, path, conflicts)
		cli_tell("error: '%s' has a true conflict\n", path);
	if (conflicts->len)
		cli_tell(
			"hint: choose, 'git add' it, and run 'git agentera resolve' again to move the mentions\n");
	if (later_commits_lack_hooks(repo))
		cli_tell(
			"hint: run 'git agentera init' before you continue, or the mentions in later commits will not move\n");
	return conflicts->len ? EXIT_REFUSED : 0;
}
