/*
 * Text as editors save it. Parsers work on a plain form (no BOM, LF, a final newline) and
 * remember what they took away, so that what is written back looks like what was read.
 */
#pragma once

#include "base/error.h"
#include "base/slice.h"

#define BOM "\xef\xbb\xbf"

struct text_form {
	bool bom;
	bool crlf; /* every line; a file with mixed line ends keeps its CRs in the plain form */
	bool unterminated;
};

/* Refuses what is too large, or is not UTF-8. NULL reads as empty. */
GBytes *text_to_plain(GBytes *saved, struct text_form *form, GError **err);
/* Its halves, for a parser that notices bad UTF-8 and so need not read a good text twice. */
GBytes *text_to_plain_unchecked(GBytes *saved, struct text_form *form, GError **err);
bool text_check_encoding(struct slice text, GError **err);
GBytes *text_restore(struct slice plain, struct text_form form);

size_t text_line_start(struct slice text, size_t offset);
/* Just past the newline of the line that holds `offset`. */
size_t text_line_end(struct slice text, size_t offset);
size_t text_indent(struct slice line);

/* The lines of a text, without regard to the white space round them. */
GHashTable *text_line_set(struct slice text);
bool text_line_set_has(GHashTable *lines, struct slice line);

/* Appends `text` with its lines moved right by `shift`, or left. Empty lines stay empty. */
void text_add_shifted(GString *out, struct slice text, long shift);

/* Finds positions in time that grows with the distance from the one before. */
struct text_cursor {
	struct slice text;
	size_t offset;
	unsigned lines_before;
};
struct position text_position(struct text_cursor *cursor, size_t offset);

/* For a single one. */
static inline struct position text_position_at(struct slice text, size_t offset)
{
	return text_position(&(struct text_cursor){ .text = text }, offset);
}
