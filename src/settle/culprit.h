/* Where a fault in the work tree came from. */
#pragma once

#include "history/follow.h"

/*
 * The commits that met to give `log` its repeated numbers, ours first: those of the merge in
 * progress, the parents of the commit that brought them in, or else HEAD alone. `*culprit` is
 * that commit, if there is one.
 */
char **culprit_sides(struct repo *repo, const char *path, const struct log *log,
		     struct commit **culprit, GError **err);

/*
 * A commit whose entries have reached the work tree under other numbers, with no hook to move
 * their mentions: a stash, dropped or not, or a pick whose sequence ended without a commit.
 * NULL if there is none, or with `err` set.
 */
char *culprit_stray_source(struct ledger *ledger, struct snapshot *worktree, GError **err);

/*
 * The last of the commits that were rebased together with `culprit`: those that follow it, and
 * that its author had written by the time that it was committed.
 */
bool culprit_run_end(struct repo *repo, const struct commit *culprit, struct object_id *end,
		     GError **err);
