/* The blocks of a Markdown file, followed through a merge and put in the result's order. */
#pragma once

#include "merge/match.h"
#include "merge/order.h"
#include "merge/sections.h"

/* One heading, item, paragraph or link definition. */
struct piece {
	struct places places;             /* among its neighbours in the result */
	const struct md_block *in[SIDES]; /* NULL where it is absent */
	struct entry_match item;          /* zeroed for other blocks */
	const struct section *section;    /* that it is the heading of, or ends up in */
	bool moved[SIDES];                /* to another section than the base's */
	bool replaced; /* a side has other words in its place, which may be an edit or not */
	bool torn;     /* each side moved it somewhere else, and this is one side's half */
	/* Of a heading, and of the file as a whole; in the result's order. */
	GPtrArray *blocks, *parts;
};

typedef struct merged_outline {
	struct piece *file;
	struct piece *foot; /* the link definitions that end the file */
	GPtrArray *pieces;
} MergedOutline;

struct merged_outline *outline_merge(const struct matches *matches,
				     const struct sections *sections);
void merged_outline_free(struct merged_outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MergedOutline, merged_outline_free)
