/* Tells a mention that a merge has moved from a mention of something else. */
#pragma once

#include "merge/match-history.h"

/* Whether a change to mentioned numbers alone must be a person's, and not an earlier merge's. */
bool mentions_are_edits(const struct merge_context *context);

/* Whether two entries that differ only in mentioned numbers are about different things. */
bool mention_different_entries(const struct matcher *matcher, const struct entry *ours,
			       const struct entry *theirs);

/* Whether it mentions, or depends on, another entry of its own log that has one of `numbers`. */
bool mentions_one_of(const struct entry *entry, GHashTable *numbers);
