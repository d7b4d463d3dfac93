/*
 * Who keeps a number. Entries claim theirs in order of rank: where they already stand
 * (renumber/rank.h), then ours, then theirs. One that loses takes the next above all that are in
 * use or retired, and the later entries of its side follow it, so that they keep their order:
 *
 *	base 1 2 3     ours 4a     theirs 4b 5c     gives     4a 5b 6c
 */
#pragma once

#include "format/lines.h"
#include "renumber/map.h"
#include "renumber/rank.h"

/* One entry. */
struct claimant {
	const struct entry *in[SIDES]; /* NULL where it is absent */
	long number;                   /* that it is assigned */
	/* The rest starts as zero. */
	long held[SIDES];
	bool follows;
	long barred; /* a number that a higher rank has for two others */
};

struct assignment {
	/* With only ours, it mends that one log: no two keep one number, whatever they have now. */
	const struct log *log[SIDES];
	GArray *claimants; /* where rank does not decide, the first prevails */
	/*
	 * Asked only if a number is contested, with the lowest that is or that a side has added. It
	 * may be NULL, or give NULL.
	 */
	const struct ranks *(*ranks)(long contested, void *data);
	void *data;
	/*
	 * May be NULL. From an entry to a bit for each side that had it under its number. Those
	 * with a bit in common may go on sharing that.
	 */
	GHashTable *carried;
	guint restoring; /* so many of the ranks give a number back that no side has kept */

	struct renumbering *renumbering[SIDES]; /* each that is given gets its side's moves */
	GArray *moves;                          /* gets those that no side had made before */
};

/* For an assignment whose `data` is its ranks. */
const struct ranks *ranks_as_given(long contested, void *ranks);
void assign_numbers(struct assignment *assignment);
