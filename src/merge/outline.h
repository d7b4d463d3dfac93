/* The sections of a Markdown file and the blocks in them, followed through a merge. */
#pragma once

#include "merge/order.h"
#include "merge/strand.h"

/* One heading, item, paragraph or link definition. */
struct piece {
	struct places places;             /* among its neighbours in the result */
	const struct md_block *in[SIDES]; /* NULL where it is absent */
	const struct strand *strand;      /* of an item */
	bool torn; /* each side moved it somewhere else, and this is one side's half */
	/* Of a heading, and of the file as a whole; in the result's order. */
	GPtrArray *blocks, *sections;
};

typedef struct merged_outline {
	struct piece *file;
	struct piece *foot; /* the link definitions that end the file */
	GPtrArray *pieces;
} MergedOutline;

struct merged_outline *outline_merge(const struct strands *strands);
void merged_outline_free(struct merged_outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MergedOutline, merged_outline_free)
