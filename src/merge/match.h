/* A strand is one entry, followed through the three versions of a merge. */
#pragma once

#include "memory/pairing.h"
#include "merge/merge.h"

struct strand {
	const struct entry *in[SIDES]; /* NULL where it is absent */
	const struct entry *origin;    /* the version that both sides once had, if not the base */
	long number;                   /* in the result; merge/assign.h sets it */
	bool renumbered[SIDES];        /* that differs from what the side had */
	bool corrected; /* one side removed it, and the other changed a mention by hand */
};

typedef struct strands {
	const struct log *log[SIDES];
	GPtrArray *all;
	struct strand **of[SIDES]; /* by the index of an entry */
	GPtrArray *earlier_logs;   /* which origins point into */
} Strands;

/* Borrows the logs. */
struct strands *strands_find(struct log *const log[SIDES], const struct merge_context *context);
void strands_free(struct strands *strands);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Strands, strands_free)

/* Moves one side over to `log`, which has the same entries in the same order. */
void strands_rebind(struct strands *strands, enum side side, const struct log *log);

/* Whether a side did more to it than renumber it, archive it, or shorten it as compaction does. */
bool strand_is_edited(const struct strand *strand, enum side side);

/* False if one side removed it and the other left it alone. */
bool strand_survives(const struct strand *strand);
