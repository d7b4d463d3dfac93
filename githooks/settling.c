/* The hooks that finish a merge, a pick or a rebase. None of them can stop git. */
#include "cli/settle-report.h"
#include "githooks/hooks.h"
#include "settle/hooks.h"

static int fail(GError **err)
{
	g_prefix_error(err, "cannot move the mentions of renumbered entries: ");
	error_hint(err, "once that is fixed, run 'git agentera repair'");
	return cli_fail(*err);
}

static int settle(bool (*after)(struct repo *, struct settle_report *, GError **))
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_auto(SettleReport) report;

	settle_report_init(&report);
	if (!repo || !after(repo, &report, &err))
		return fail(&err);
	settle_report_tell(&report, "Settled");
	return 0;
}

int hook_prepare_commit_msg(char **argv G_GNUC_UNUSED)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);

	/* No --no-verify gets past this hook, so its failure must not stop the commit. */
	if (!repo || !settle_note_commit(repo, &err))
		fail(&err);
	return 0;
}

int hook_post_commit(char **argv G_GNUC_UNUSED)
{
	return settle(settle_after_commit);
}

int hook_post_merge(char **argv G_GNUC_UNUSED)
{
	return settle(settle_after_merge);
}

int hook_post_rewrite(char **argv)
{
	return g_strcmp0(argv[1], "rebase") ? 0 : settle(settle_after_rebase);
}
