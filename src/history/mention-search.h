/* Where the work tree speaks of an entry: in its artifacts, and in the other files that git tracks.
 */
#pragma once

#include "memory/layout.h"

struct mention_line {
	char *path;
	unsigned line;
	char *within; /* the entry that it stands in, as "Cycle 12"; or NULL */
	char *text;   /* of the line */
};

struct mention_query {
	const struct kind *kind;
	const char *path; /* of the entry's own file */
	long number;      /* or NO_NUMBER */
	const char *id;   /* or NULL */
};

/* An array of struct mention_line, one for each line. An entry's own number or id is none. */
GPtrArray *mentions_find(struct snapshot *files, const struct layout *layout,
			 const struct mention_query *query, GError **err);
