/*
 * Writes the edits of a snapshot to the work tree, as one change. Where that takes several files,
 * it goes to a journal first, so that the next holder of the lock can finish it after a kill.
 */
#pragma once

#include "git/snapshot.h"

/*
 * Makes the renames of `after`, and writes each file that it has edited, unless `before` has the
 * same. Removals come last. If one fails, those before it are put back. The caller holds the work
 * tree's lock.
 */
bool save_edits(struct snapshot *before, struct snapshot *after, GError **err);

/* For worktree_lock(). It stops at a file that has been changed since. */
bool save_resume(const struct repo *repo, GError **err);

/*
 * Where a crash record lies if the git dir is read-only: in the work tree. Its name has the git
 * dir's inode, so that one which was committed counts for nothing in a clone.
 */
char *save_spare_path(const struct repo *repo, const char *name);
