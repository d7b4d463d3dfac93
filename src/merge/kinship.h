/* Whether entries that the base does not connect are one; history decides the doubtful cases. */
#pragma once

#include "memory/identity.h"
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
 * The base of a pick need not be our ancestor. Then what looks like our edit of its entry can be
 * another entry altogether, written from the same template under the same number.
 */
bool kinship_is_namesake(struct kinship *kinship, const struct entry *base,
			 const struct entry *ours);
