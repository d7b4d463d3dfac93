/* The hooks that finish a merge, a pick or a rebase. None of them can stop git. */
#include <unistd.h>

#include "base/file.h"
#include "cli/settle-report.h"
#include "git/operation.h"
#include "githooks/hooks.h"
#include "settle/hooks.h"

typedef bool aftermath_fn(struct repo *repo, struct settlement *settlement, GError **err);

static int settle_after(aftermath_fn *aftermath)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_auto(Settlement) settlement;

	settlement_init(&settlement);
	if (repo && aftermath(repo, &settlement, &err)) {
		settlement_report(&settlement, "Settled");
		return 0;
	}
	g_prefix_error(&err, "cannot move the mentions of renumbered entries: ");
	error_hint(&err, "once that is mended, run 'git agentera repair%s'",
		   settlement.sources->str);
	return cli_fail(err);
}

int hook_prepare_commit_msg(char **argv G_GNUC_UNUSED)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);

	/* No --no-verify gets past this hook. */
	if (!repo || !aftermath_note_commit(repo, &err))
		cli_tell("warning: the mentions of renumbered entries will not move: %s\n"
			 "hint: once that is mended, run 'git agentera repair'\n",
			 err->message);
	return 0;
}

int hook_post_commit(char **argv G_GNUC_UNUSED)
{
	return settle_after(aftermath_of_commit);
}

int hook_post_merge(char **argv)
{
	return settle_after(g_strcmp0(argv[1], "1") ? aftermath_of_merge : aftermath_of_squash);
}

static bool read_and_settle_rebase(struct repo *repo, struct settlement *settlement, GError **err)
{
	g_autoptr(GBytes) rewritten = file_read_fd(STDIN_FILENO, err);

	if (!rewritten)
		return false;
	/* The pre-commit framework passes no input on. */
	g_autofree char *listed = g_bytes_get_size(rewritten) ? NULL : operation_rewritten(repo);
	return aftermath_of_rebase(repo, listed ? slice_of(listed) : slice_of_bytes(rewritten),
				   settlement, err);
}

int hook_post_rewrite(char **argv)
{
	return g_strcmp0(argv[1], "rebase") ? 0 : settle_after(read_and_settle_rebase);
}
