/*
 * Output for people, built up in memory and fitted to a width. Whatever is added is made safe
 * for a terminal, so the only escape sequences in a page are those of its inks.
 */
#pragma once

#include "base/slice.h"

enum ink { INK_PLAIN, INK_BOLD, INK_DIM, INK_RED, INK_GREEN, INK_YELLOW, INK_CYAN };

typedef struct page {
	GString *text;
	size_t width, column;
	bool colour;
	bool cut; /* this line has run out of room */
} Page;

/* For stdout as it is now, so make it before starting a pager. */
struct page *page_new(void);
/* The same, but into a pipe or a file no line is wrapped or cut, unless $COLUMNS is set. */
struct page *page_new_unbounded(void);
void page_free(struct page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

/* Adds to the line. White space within becomes one space; what does not fit ends in "…". */
void page_add(struct page *page, enum ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Adds all of `text`, going on at `indent` in further lines. Its own line breaks stay. */
void page_wrap(struct page *page, enum ink ink, size_t indent, const char *text);
/* Spaces up to `column`, if the line has not reached it. */
void page_pad(struct page *page, size_t column);
/* Adds `glyph` that many times. */
void page_repeat(struct page *page, enum ink ink, const char *glyph, size_t times);
void page_end_line(struct page *page);

/* "─── label ───────", as a line of its own. */
void page_divider(struct page *page, const char *label);
/* The same, set off by blank lines. */
void page_section(struct page *page, const char *label);

static inline size_t page_room(const struct page *page)
{
	return page->width - MIN(page->column, page->width);
}
