/* A commit may be picked without the one that added the entry which it mentions. */
#pragma once

#include "history/meaning.h"

/*
 * Adds to `list` a struct stale_mention for each such mention in `result` whose number is another
 * entry's there. The numbers of `sides` must be known. Sides that are no pick have none.
 */
bool orphans_list(const struct sides *sides, struct project *result, GPtrArray *list, GError **err);
