/* The test that a merged Markdown file must pass to be called clean, whatever made it. */
#pragma once

#include "merge/sections.h"

/* A block that both sides added or changed, and what the merge claims that it comes to. */
struct blend {
	const struct md_block *in[SIDES];
	const struct md_block *origin; /* the version that the sides started from; may be NULL */
	const struct section *section;
	GBytes *text; /* NULL if it has gone */
};

/* `blends` is an array of struct blend. */
bool md_verify(const struct sections *sections, const GArray *blends, const struct md_doc *result);
