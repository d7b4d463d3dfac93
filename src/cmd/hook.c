#include "cmd/commands.h"
#include "githooks/hooks.h"

static const struct command hooks[] = {
	{ "pre-commit", hook_pre_commit, NULL },
	{ "pre-merge-commit", hook_pre_merge_commit, NULL },
	{ "commit-msg", hook_commit_msg, NULL },
	{ "pre-push", hook_pre_push, NULL },
	{ "pre-receive", hook_pre_receive, NULL },
	{ "post-checkout", hook_post_checkout, NULL },
	{ "prepare-commit-msg", hook_prepare_commit_msg, NULL },
	{ "post-commit", hook_post_commit, NULL },
	{ "post-merge", hook_post_merge, NULL },
	{ "post-rewrite", hook_post_rewrite, NULL },
	{ "lefthook", hook_lefthook, NULL },
	{ 0 },
};

int cmd_hook(char **argv)
{
	return cli_dispatch(argv, "hook ", hooks);
}
