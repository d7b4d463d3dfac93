/* Git's own lock files and scratch files, which outlive a git that is killed outright. */
#pragma once

#include "git/repo.h"

/* Gives whoever holds the index, such as an editor's `git status`, a moment to finish. */
bool locks_await_index(const struct repo *repo, GError **err);

/*
 * For after a git that we started at `started` has died. Removes the locks that were made
 * within seconds of that time and that nobody releases. Any other is left for git to name.
 * Also removes the scratch files, git's and ours, that it left in the work tree.
 */
void locks_clear_stale(const struct repo *repo, gint64 started);
