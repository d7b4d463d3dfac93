/* Which headings of the three versions of a Markdown file are the same. */
#pragma once

#include "format/lines.h"
#include "memory/log.h"

struct section {
	const struct md_block *in[SIDES]; /* its heading; NULL where it is absent */
	const struct section *parent;     /* in the result; NULL only for the file itself */
	guint index;                      /* in `all` */
};

typedef struct sections {
	const struct md_doc *doc[SIDES];
	GPtrArray *all;             /* the first is the file itself, which has no heading */
	struct section **of[SIDES]; /* by the index of a heading */
	bool has_new_release;
} Sections;

/* NULL if the sides moved sections in ways that cannot both hold. Borrows the logs. */
struct sections *sections_match(const struct log *const log[SIDES]);
void sections_free(struct sections *sections);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sections, sections_free)

/* The section that a side's block is the heading of, or else stands in. NULL is in the file. */
const struct section *section_of(const struct sections *sections, enum side side,
				 const struct md_block *block);

/* What tells a heading from its siblings: its words, or only that it is the open version. */
guint64 section_title(const struct md_block *heading);
