/* What git has to be told once a command has renamed records in the work tree. */
#pragma once

#include "memory/project.h"

/*
 * Marks the new names of tracked files as to be added, which stages nothing. Otherwise
 * `git commit -a` would commit the removal of the old ones alone.
 */
bool renamed_mark_added(struct project *worktree, GError **err);
