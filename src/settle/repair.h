/* Mends in the work tree what no hook could settle. It edits the snapshot, not the disk. */
#pragma once

#include "history/stale.h"
#include "settle/report.h"

/*
 * Makes a merge again in which entries were fused, mends the numbers of every log, and moves the
 * stale mentions (history/stale.h). `sources` are more commits to ask, and end with NULL.
 */
bool repair(struct snapshot *worktree, char **sources, struct settle_report *report, GError **err);

/* The same for the logs among `paths`, and with no regard to what has been committed. */
bool repair_uncommitted(struct snapshot *worktree, const GPtrArray *paths,
			struct settle_report *report, GError **err);

/* Its last step: moves what the search finds, in the search's project. */
bool repair_mentions(const struct stale_search *search, struct settle_report *report, GError **err);
