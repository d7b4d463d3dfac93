/*
 * Which entries of two versions of a file are the same. Content comes first and the number
 * second: an entry is still itself when it has been edited, archived or renumbered.
 */
#pragma once

#include "memory/fingerprint.h"

typedef struct pairing {
	const struct log *before, *after;
	const struct entry **successors;   /* by index in `before`; NULL if it has gone */
	const struct entry **predecessors; /* by index in `after`; NULL if it is new */
} Pairing;

/* Borrows both. */
struct pairing *pairing_find(const struct log *before, const struct log *after);
void pairing_free(struct pairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairing, pairing_free)

/* These are for a caller that knows more than the two logs say. */
struct pairing *pairing_copy(const struct pairing *pairing);
void pairing_add(struct pairing *pairing, const struct entry *before, const struct entry *after);

/* As pairing_find(), but lent by `repo`, which keeps those that were asked for last. */
const struct pairing *pairing_find_once(struct repo *repo, const struct log *before,
					const struct log *after);

/* Of a pair: 0 if nothing but their place says that they are one; more, the surer it is. */
int entries_sureness(const struct entry *a, const struct entry *b);

static inline const struct entry *pairing_successor(const struct pairing *pairing,
						    const struct entry *before)
{
	return pairing->successors[before - pairing->before->entries];
}

static inline const struct entry *pairing_predecessor(const struct pairing *pairing,
						      const struct entry *after)
{
	return pairing->predecessors[after - pairing->after->entries];
}
