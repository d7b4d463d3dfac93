/* A renumbering: the way from the numbers of one version to those of another. */
#pragma once

#include "memory/mention.h"

struct move {
	const struct kind *kind;
	long from, to;
};

/* "Decision 12 → 14". */
char *move_describe(const struct move *move);

/* Where one is read, NULL stands for one that moves nothing. */
typedef struct renumbering Renumbering;

struct renumbering *renumbering_new(void);
void renumbering_free(struct renumbering *renumbering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Renumbering, renumbering_free)

/*
 * `path` is the file that holds the entry, which decides where a mention means it; with NULL,
 * every mention does. If two entries had one number and one of them keeps it, mentions stay.
 */
void renumbering_add(struct renumbering *renumbering, const struct kind *kind, const char *path,
		     long from, long to);
/* Says that a move which was added rests on like words alone. */
void renumbering_mark_guess(struct renumbering *renumbering, const struct kind *kind,
			    const char *path, long from);
/* Says that the entry cannot be found in the other version, although its number is in use. */
void renumbering_mark_absent(struct renumbering *renumbering, const struct kind *kind, long number);
/* For finding the mentions of those: a new one that moves them alone, each to the next number. */
struct renumbering *renumbering_of_absent(const struct renumbering *renumbering);
/* Takes over the moves of `other` for the numbers that `renumbering` has at most a guess for. */
void renumbering_complete(struct renumbering *renumbering, const struct renumbering *other);
/* Makes it lead on through `next`. */
void renumbering_extend(struct renumbering *renumbering, const struct renumbering *next);
/* A new one that leads through `first`, which may be NULL, and then through `next`. */
struct renumbering *renumbering_chain(const struct renumbering *first,
				      const struct renumbering *next);
bool renumbering_moves_anything(const struct renumbering *renumbering);

/* What `number` becomes when it is mentioned in the file `path`. */
long renumbering_apply(const struct renumbering *renumbering, const struct kind *kind,
		       const char *path, long number);
/* Whether a number of the mention moves. If so, `move`, which may be NULL, is the first such. */
bool renumbering_affects(const struct renumbering *renumbering, const struct mention *mention,
			 const char *path, struct move *move);
