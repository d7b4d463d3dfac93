/* Whether entries that the base does not connect are one; history decides the doubtful cases. */
#pragma once

#include "memory/pairing.h"
#include "merge/merge.h"

struct kinship {
	const struct log *const *log; /* by side */
	const struct merge_context *context;
	GPtrArray *earlier_logs; /* takes over the logs that are read from history */
};

struct twins {
	const struct entry *ours, *theirs;
	const struct entry *origin; /* NULL if they have not drifted apart */
};

/* Among the entries that each side added: a pick or a squash leaves such twins. */
GArray *kinship_find_twins(struct kinship *kinship, GPtrArray *ours, GPtrArray *theirs);

/*
 * What looks like a side's edit of a base entry can be another entry altogether, written from the
 * same template: the first was reverted, or the base is that of a pick and the side never had it.
 */
bool kinship_is_namesake(struct kinship *kinship, enum side side, const struct entry *base,
			 const struct entry *now);

/* The one among a side's `candidates` that once was `base`, or NULL. */
const struct entry *kinship_find_heir(struct kinship *kinship, enum side side,
				      const struct entry *base, const GPtrArray *candidates);

/* For each of `entries`, the same entry as `side` had it before compaction dropped it, or NULL. */
GPtrArray *kinship_find_dropped(struct kinship *kinship, enum side side, const GPtrArray *entries);
