/* How the commands that make a checkpoint speak of it. */
#pragma once

#include "cli/cli.h"
#include "worktree/checkpoint.h"

#define OPTION_SKILL(target)                                                                       \
	OPTION_TEXT(0, "skill", target, "name", "the skill to name in the checkpoint's subject")

/* Passes on what the hooks said and what was mended; lists the files unless `quiet`. */
void print_checkpoint(const struct checkpoint *checkpoint, bool quiet);
