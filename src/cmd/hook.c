#include "cmd/commands.h"
#include "githooks/hooks.h"

static const struct command hooks[] = {
#include "githooks/rows/check.def"
#include "githooks/rows/worktree.def"
	{ "prepare-commit-msg", hook_prepare_commit_msg, NULL },
	{ "post-commit", hook_post_commit, NULL },
	{ "post-merge", hook_post_merge, NULL },
	{ "post-rewrite", hook_post_rewrite, NULL },
	{ 0 },
};

int cmd_hook(char **argv)
{
	return cli_dispatch(argv, "hook ", hooks);
}
