/* Putting list items and headings into TODO.md and CHANGELOG.md, in the file's own style. */
#pragma once

#include "format/markdown/blocks.h"

/* A user's words on one line, fit to follow a bullet without opening a block of their own. */
char *item_words(const char *text);

/* Each of these returns the file as it is to be saved. */

/*
 * `content` is what follows the bullet. It takes the place of a lone "None". A NULL `heading` is
 * for a list that the file opens with.
 */
GBytes *item_insert(const struct md_doc *doc, const struct md_block *heading, const char *content,
		    bool on_top);
GBytes *item_remove(const struct md_doc *doc, const struct md_block *item);
/* A NULL `before` is the end of the file, above its link definitions. */
GBytes *heading_insert(const struct md_doc *doc, const struct md_block *before, unsigned level,
		       const char *title);
/* Likewise, for a heading that is spelled out. */
GBytes *heading_insert_lines(const struct md_doc *doc, const struct md_block *before,
			     const char *heading);

/* The first heading after `heading` that does not stand under it; or NULL. */
const struct md_block *heading_next(const struct md_doc *doc, const struct md_block *heading);
