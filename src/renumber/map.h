/* The way from one version's numbers to another's, and the rewriting of a text by it. */
#pragma once

#include "format/splice.h"
#include "memory/log.h"
#include "memory/mention.h"

typedef struct translation Translation;

struct translation *translation_new(void);
void translation_free(struct translation *translation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Translation, translation_free)

/*
 * `path` is the file that holds the entry, which decides where a mention means it; with NULL,
 * every mention does. If two entries had one number and one of them keeps it, mentions stay.
 */
void translation_add(struct translation *translation, const struct artifact *artifact,
		     const char *path, long from, long to);
/* Takes over the moves of `other` for the numbers that `translation` knows nothing of. */
void translation_complete(struct translation *translation, const struct translation *other);
bool translation_moves_anything(const struct translation *translation);

/* What `number` becomes when it is mentioned in the file `path`. */
long translation_apply(const struct translation *translation, const struct artifact *artifact,
		       const char *path, long number);
bool translation_affects(const struct translation *translation, const struct reference *mention,
			 const char *path);

struct rewriting {
	const struct translation *translation;
	const char *path; /* of the text */
	/* A line that the base has too was written before the side's entries, and goes its way. */
	struct slice base;
	const struct translation *base_translation;
	const struct artifact *except; /* whose mentions stay, or NULL */
};

/* Every mention in `text`, which is that of `splice`. */
void translate_mentions(struct splice *splice, struct slice text, const struct rewriting *how);
/* The places where an entry spells its own number. Do this first, so that it prevails. */
void translate_own_number(struct splice *splice, const struct entry *entry, long number);
/* Lists of bare numbers, such as a task's dependencies. */
void translate_links(struct splice *splice, const struct log *log, const struct rewriting *how);

/*
 * If `renumbered` differs from `base` only in the numbers that it mentions, and `edited` still
 * has those mentions as the base had them: `spelled`, which spells `edited`, with the same
 * changes. Else NULL.
 */
GBytes *translate_like(struct slice base, struct slice renumbered, struct slice edited,
		       struct slice spelled);
