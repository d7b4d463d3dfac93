/* Where the work tree mentions an entry: in its artifacts, and in the other tracked files. */
#pragma once

#include "memory/project.h"

struct mention_line {
	char *path;
	unsigned line;
	char *within;  /* the entry that it stands in, as "Cycle 12"; or NULL */
	char *text;    /* of the line */
	bool is_stale; /* `repair` would change a number in it */
};

struct mention_query {
	const struct kind *kind;
	const char *path; /* of the entry's own file */
	long number;      /* or NO_NUMBER */
	const char *id;   /* or NULL */
	/* As for struct stale_search, if entries are known to have moved there; else NULL. */
	const char *const *commits;
};

/*
 * An array of struct mention_line, one for each line. An entry's own number or id is none. A stale
 * "Decision 4" counts for the entry that it was written of, and not for today's.
 */
GPtrArray *mentions_find(struct project *worktree, const struct mention_query *query, GError **err);
