/* Whether entries that the base does not connect are one; history decides the doubtful cases. */
#pragma once

#include "memory/pairing.h"
#include "merge/merge.h"

struct matcher {
	const struct log *const *log; /* by side */
	const struct merge_context *context;
	GPtrArray *earlier_logs; /* takes over the logs that are read from history */
};

struct same_entry {
	const struct entry *ours, *theirs;
	const struct entry *origin; /* NULL if they have not drifted apart */
};

/* Among the entries that each side added: a pick or a squash leaves such twins. */
GArray *matcher_find_twins(struct matcher *matcher, GPtrArray *ours, GPtrArray *theirs);

/*
 * What looks like a side's edit of a base entry can be another entry altogether, written from the
 * same template: the first was reverted, or the base is that of a pick and the side never had it.
 */
bool matcher_is_namesake(struct matcher *matcher, enum side side, const struct entry *base,
			 const struct entry *now);

/* The one among a side's `candidates` that once was `base`, or NULL. */
const struct entry *matcher_find_heir(struct matcher *matcher, enum side side,
				      const struct entry *base, const GPtrArray *candidates);

/* For each of `entries`, the same entry as `side` had it before compaction dropped it, or NULL. */
GPtrArray *matcher_find_dropped(struct matcher *matcher, enum side side, const GPtrArray *entries);
