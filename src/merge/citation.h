/* Tells a mention that a merge has moved from a mention of something else. */
#pragma once

#include "merge/kinship.h"

/* Whether two entries that differ only in the numbers that they mention are about different things.
 */
bool cite_different_entries(const struct kinship *kinship, const struct entry *ours,
			    const struct entry *theirs);
