/*
 * Writing the new numbers of mentions. As a rule only digits change. A range is the exception: it
 * comes apart when its entries do, and takes in a neighbour that has come to continue it.
 *
 *	Decisions 1-5		3 → 9		Decisions 1-2, 9 and 4-5
 *	Decisions 6-8 and 2	2 → 9		Decisions 6-9
 */
#pragma once

#include "format/splice.h"
#include "renumber/map.h"

struct respelling {
	struct splice *splice;
	struct slice text; /* that of the splice */
	const char *path;  /* of the text; may be NULL */
	/* The rest starts as zero. */
	GArray *runs; /* of the neighbouring mentions that are not written yet */
	struct mention last;
	size_t start;
	bool has_moved, is_reshaped;
};

/* Give it each mention of the text in turn; with NULL for one that stays. */
void respelling_add(struct respelling *respelling, const struct mention *mention,
		    const struct renumbering *renumbering);
/* Completes the splice, and releases the rest. */
void respelling_finish(struct respelling *respelling);
