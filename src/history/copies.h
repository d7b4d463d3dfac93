/*
 * Commits that were made of others. A rebase or a pick keeps the author and that date. A commit by
 * hand keeps only the lines, as after `git rebase --quit`, a split or a squash.
 */
#pragma once

#include "git/snapshot.h"

struct copy {
	struct object_id commit, original;
	GPtrArray *older; /* the ids of the versions that were committed before that original */
	bool is_replaced; /* the tip does not reach `commit` either, but a copy of it */
};

/* A line of commits that the tip does not reach, and the commit that it grew from. */
struct offshoot {
	struct object_id tip, fork;
};

/*
 * For those of `commits` (a tip, and more for `git rev-list`) that may be copies: a struct copy
 * for each original that the tip does not reach, and one for each of those that is a copy itself.
 * Adds to `offshoots` all that a commit by hand may have been made of. Both are oldest first.
 */
GPtrArray *copies_find(struct repo *repo, const char *const *commits, GArray *offshoots,
		       GError **err);

struct line_count {
	size_t shared, missing;
};

/* Counts the lines that `after` adds to `before`, by whether `other` has them too. */
bool copies_count_lines(struct snapshot *before, struct snapshot *after, struct snapshot *other,
			struct line_count *count, GError **err);

/*
 * The last commit below `tip` that was rebased together with `first`: those that follow it, and
 * that its author had written by the time that it was committed.
 */
char *copies_run_end(struct repo *repo, const char *first, const char *tip, GError **err);
