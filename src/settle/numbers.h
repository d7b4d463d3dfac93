/* The first step of settling and repairing: each entry gets the number that it is to have. */
#pragma once

#include "settle/tree.h"

/*
 * Mends one log of `project` by renumber/mend.h, as an edit of its snapshot. The versions of
 * `commits`, which end with NULL, rank below the trunk's. Adds to `moves`.
 */
bool numbers_mend(struct project *project, const char *path, const char *const *commits,
		  GArray *moves, GError **err);

/*
 * The same for the result of a settling, where the driver has not seen to it. A log that only
 * one side changed may have moved a published entry, or taken a retired number; and an octopus, or
 * a person who kept both sides, may have left a number twice, as git always does with records.
 * Older faults stay.
 */
bool numbers_settle(const struct settling *settling, GArray *moves, GError **err);

/* Gives the entries of a log of `project` those numbers, by index. */
bool numbers_apply(struct project *project, const char *path, const struct log *log,
		   const long *numbers, GError **err);
