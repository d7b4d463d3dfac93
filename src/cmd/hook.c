#include "cmd/commands.h"
#include "githooks/hooks.h"

static const struct command hooks[] = {
#include "githooks/rows/check.def"
#include "githooks/rows/worktree.def"
	{ 0 },
};

int cmd_hook(char **argv)
{
	return cli_dispatch(argv, "hook ", hooks);
}
