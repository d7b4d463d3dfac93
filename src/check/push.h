/* Checking a push. A rebase or a fast-forward can break a promise with no commit to blame. */
#pragma once

#include "check/check.h"

struct push {
	const char *remote, *ref; /* there */
	const char *old_tip, *tip;
};

/*
 * Findings for the repeated numbers of the tip that no branch of the remote has; and, if the ref
 * is the trunk, for the numbers of the old tip that change.
 */
GPtrArray *push_check(struct repo *repo, const struct push *push, GError **err);
