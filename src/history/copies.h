/* Commits that a rebase or a pick has made of others. A copy keeps its author and that date. */
#pragma once

#include "git/object.h"

struct copy {
	struct object_id commit, original;
	GPtrArray *older; /* the ids of the versions that were committed before that original */
};

/*
 * For those of `commits` (a tip, and more for `git rev-list`) that may be copies: a struct copy
 * for each original that the tip does not reach. Oldest first.
 */
GPtrArray *copies_find(struct repo *repo, const char *const *commits, GError **err);

/*
 * The last commit below `tip` that was rebased together with `first`: those that follow it, and
 * that its author had written by the time that it was committed.
 */
char *copies_run_end(struct repo *repo, const char *first, const char *tip, GError **err);
