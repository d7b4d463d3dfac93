/* Does the driver's and the hooks' work for a merge that git began without them. */
#pragma once

#include "settle/report.h"

/*
 * Merges each unmerged artifact from the index stages, and stages it. One with a true conflict
 * gets our markers in the work tree and its path in `conflicts`. A file that a person has begun
 * to resolve is refused, unless `force`.
 */
bool resolve(struct repo *repo, bool force, struct settle_report *report, GPtrArray *conflicts,
	     GError **err);
