/* What git has to be told once a command has renamed records in the work tree. */
#pragma once

#include "memory/project.h"

/*
 * Renames the tracked files in the index too, as `git mv` does, and stages no edit. Otherwise
 * `git commit -a` would commit the removal of the old names alone.
 */
bool renamed_stage(struct project *worktree, GError **err);
