/* Rewriting a text by a renumbering. */
#pragma once

#include "format/splice.h"
#include "memory/spelling.h"
#include "renumber/map.h"

struct rewriting {
	const struct renumbering *renumbering;
	const char *path;          /* of the text; may be NULL */
	const struct kind *kind;   /* of the artifact that it is, or is a part of */
	struct project *project;   /* may be NULL; see struct passage */
	const struct kind *except; /* whose mentions stay; may be NULL */

	/* A line that the base has too was written before the side's entries, and goes its way. */
	struct slice base;
	const struct renumbering *base_renumbering;

	/* If the text is that of `log`, its entries take these numbers, by index. */
	const struct log *log;
	const long *own_numbers;
};

/* With what certainly are mentions moved. NULL if nothing changes. */
GBytes *renumber_text(struct slice text, const struct rewriting *how);

/*
 * If `renumbered` differs from `base` only in the numbers that it mentions, and `edited` still
 * has those mentions as the base had them: `spelled`, which spells `edited`, with the same
 * changes. Else NULL.
 */
GBytes *renumber_like(struct slice base, struct slice renumbered, struct slice edited,
		      struct slice spelled);
