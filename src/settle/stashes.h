/* No hook follows when a stash is applied, and by then it may be gone. */
#pragma once

#include "settle/report.h"

/* Leaves a hint for each of the `most` newest whose mentions will be stale in `now`, the commit
 * `head`. */
bool stashes_note(struct project *now, const char *head, guint most, struct settle_report *report,
		  GError **err);
