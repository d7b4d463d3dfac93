/* The headings of release notes that are not written in Markdown, or not strictly. */
#pragma once

#include "base/slice.h"

struct title {
	unsigned level;
	struct slice words; /* without the marks round them */
	size_t len;         /* of all its lines */
};

/*
 * Whether `text` opens with one:
 *
 *	= Tool 1.2 released 2026-05-04		as in RDoc and AsciiDoc
 *	Bug fixes, above a row of ~ or ^	as in reStructuredText
 *	**1.2.0**, or Version 1.2.0 (May 2026)	a version on a line of its own
 *
 * With no blank line above it, only an underlined version is one.
 */
bool title_read(struct slice text, bool has_gap, struct title *title);
