/*
 * Git's own lock files and scratch files, which outlive a git that is killed outright. A lock
 * does not say whose it is, so we never remove one: it may be that of a commit in progress.
 */
#pragma once

#include "git/repo.h"

/* Gives whoever holds the index, such as an editor's `git status`, a moment to finish. */
bool locks_await_index(const struct repo *repo, GError **err);

/*
 * For after a git that we started at `started` has died. Refuses, and names them, while there are
 * locks that nobody releases. Then removes the scratch files that it left in the work tree.
 */
bool locks_recover(const struct repo *repo, gint64 started, GError **err);
