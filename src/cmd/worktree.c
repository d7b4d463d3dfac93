#include "cmd/worktree.h"

#include "cmd/commands.h"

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
