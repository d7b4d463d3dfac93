/* A match is one entry, followed through the three versions of a merge. */
#pragma once

#include "memory/pairing.h"
#include "merge/merge.h"

struct entry_match {
	const struct entry *in[SIDES]; /* NULL where it is absent */
	const struct entry *origin;    /* the version that both sides once had, if not the base */
	long number;                   /* in the result; see matches_assign() */
	bool renumbered[SIDES];        /* that differs from what the side had */
	bool corrected; /* one side removed it, and the other changed a mention by hand */
};

typedef struct matches {
	const struct log *log[SIDES];
	GPtrArray *all;
	struct entry_match **of[SIDES]; /* by the index of an entry */
	GPtrArray *earlier_logs;        /* which origins point into */
} Matches;

/* Borrows the logs. */
struct matches *matches_find(struct log *const log[SIDES], const struct merge_context *context);
void matches_free(struct matches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, matches_free)

/* Sets their numbers. The rest is as in struct assignment, and may be NULL. */
void matches_assign(struct matches *matches, const struct merge_context *context,
		    struct renumbering *const renumberings[SIDES], GArray *moves);

/* Moves one side over to `log`, which has the same entries in the same order. */
void matches_rebind(struct matches *matches, enum side side, const struct log *log);

/* Whether a side did more to it than renumber it, archive it, or shorten it as compaction does. */
bool match_is_edited(const struct entry_match *match, enum side side);

/* False if one side removed it and the other left it alone. */
bool match_survives(const struct entry_match *match);
