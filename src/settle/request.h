/*
 * The merge of a trunk into a branch, made in memory. It starts from what plain git makes, does
 * what the driver would have done, and settles that (settle/tree.h).
 */
#pragma once

#include "git/plain-merge.h"
#include "settle/tree.h"

/* Merges a file that is no artifact; or gives NULL. */
typedef GBytes *other_merge_fn(const char *path, GBytes *const text[SIDES]);

typedef struct request_merge {
	other_merge_fn *merge_other; /* the caller's; may be NULL */

	/* What request_merge() gives. */
	struct settling
		settling;     /* the result's edits are all that differs from plain git's tree */
	GPtrArray *conflicts; /* the paths that need a person */
	bool is_needed;       /* plain git would stop, or be wrong */
} RequestMerge;

void request_merge_release(struct request_merge *merge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RequestMerge, request_merge_release)

/*
 * Ours is the branch. `plain` must have a tree. The report gets every move, the driver's too.
 * What is checked out has no say, here or afterwards; see trunk_from_outside().
 */
bool request_merge(struct repo *repo, const struct plain_merge *plain, struct request_merge *merge,
		   struct settle_report *report, GError **err);

/* Whether the branch brings nothing, as after it was squashed in; be it under other numbers. */
bool request_is_landed(const struct request_merge *merge, bool *landed, GError **err);
