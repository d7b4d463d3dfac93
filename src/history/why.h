/*
 * The entries behind a file. There are three kinds of clue, in the order of what they tell: the
 * file cites the entry; the message of a commit that changed the file does; such a commit recorded
 * it. What a commit tells is shared among all that it did, so that a decision which came with
 * three files stands before the ten that came with an import of three hundred.
 */
#pragma once

#include "history/recall.h"

enum clue_type { CLUE_CITED, CLUE_MESSAGE, CLUE_RECORDED };

extern const char *const clue_names[];

struct clue {
	enum clue_type type;
	const char *path; /* these two of CLUE_CITED */
	unsigned line;
	struct object_id commit; /* these two of the others */
	size_t files;
	double weight;
};

struct reason {
	const struct past_entry *entry;
	GArray *clues; /* of struct clue, the most telling first */
	double weight;
};

struct why_query {
	const char *path;     /* a file or a folder */
	unsigned first, last; /* lines of the file; 0 for all */
};

/* An array of struct reason, the most telling first. It adds the histories that they point into. */
GPtrArray *reasons_find(struct project *worktree, const struct why_query *query,
			GPtrArray *histories, GError **err);
