/* The subcommands of `worktree`. */
#pragma once

#include "cli/cli.h"

int worktree_add(char **argv);
int worktree_land(char **argv);
int worktree_list(char **argv);
