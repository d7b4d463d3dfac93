/* The way from one version's numbers to another's, and the rewriting of a text by it. */
#pragma once

#include "format/splice.h"
#include "memory/log.h"
#include "memory/mention.h"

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
/* Takes over the moves of `other` for the numbers that `renumbering` knows nothing of. */
void renumbering_complete(struct renumbering *renumbering, const struct renumbering *other);
bool renumbering_moves_anything(const struct renumbering *renumbering);

/* What `number` becomes when it is mentioned in the file `path`. */
long renumbering_apply(const struct renumbering *renumbering, const struct kind *kind,
		       const char *path, long number);
bool renumbering_affects(const struct renumbering *renumbering, const struct mention *mention,
			 const char *path);

struct rewriting {
	const struct renumbering *renumbering;
	const char *path; /* of the text */
	/* A line that the base has too was written before the side's entries, and goes its way. */
	struct slice base;
	const struct renumbering *base_renumbering;
	const struct kind *except; /* whose mentions stay, or NULL */
};

/* Every mention in `text`, which is that of `splice`. */
void renumber_mentions(struct splice *splice, struct slice text, const struct rewriting *how);
/* The places where an entry spells its own number. Do this first, so that it prevails. */
void renumber_own_number(struct splice *splice, const struct entry *entry, long number);
/* Lists of bare numbers, such as a task's dependencies. */
void renumber_links(struct splice *splice, const struct log *log, const struct rewriting *how);

/*
 * If `renumbered` differs from `base` only in the numbers that it mentions, and `edited` still
 * has those mentions as the base had them: `spelled`, which spells `edited`, with the same
 * changes. Else NULL.
 */
GBytes *renumber_like(struct slice base, struct slice renumbered, struct slice edited,
		      struct slice spelled);
