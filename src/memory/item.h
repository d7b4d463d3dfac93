/* The list items of TODO.md and CHANGELOG.md, and the sections that they stand in. */
#pragma once

#include "format/markdown/blocks.h"

/* - [x] ~~ISS-4: [fix] Lookups are slow~~ · resolved in abc1234 */
struct item {
	char mark;           /* between the brackets, 'x' for either case; 0 if there is no box */
	struct slice digits; /* of ISS-N; empty if there is none */
	struct slice tag;    /* of [id:TAG] */
	struct slice core;   /* from the id to the end of the strikethrough, or of the item */
	struct slice text;   /* the core without its id */
	bool is_struck;
	struct slice note; /* what follows the strikethrough */
};

struct item item_parse(const struct md_block *block);

enum todo_section {
	TODO_CRITICAL,
	TODO_DEGRADED,
	TODO_NORMAL,
	TODO_ANNOYING,
	TODO_RESOLVED,
	TODO_SECTIONS,
	TODO_UNKNOWN = TODO_SECTIONS,
};

extern const char *const todo_section_names[TODO_SECTIONS];

/* By the word in the nearest heading that has one, starting at `block` itself. */
enum todo_section todo_section_of(const struct md_block *block);

/* What makes two headings one: their words, without case or glyphs. */
guint64 heading_key(const struct md_block *heading);
/* The same of all the headings above `block`. */
guint64 heading_path_key(const struct md_block *block);
