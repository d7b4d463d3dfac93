/*
 * Changelog lines that missed a release. A branch adds one under "Unreleased", the trunk renames
 * that heading to "0.2.0", and a merge by lines cleanly puts the line into the release.
 */
#pragma once

#include "memory/project.h"

struct late_line {
	char *text, *group;      /* the item, and the heading that it stands under, or NULL */
	struct object_id commit; /* that put it there */
};

/*
 * An array of struct late_line: those in the newest release of `now` that the first parents of
 * `tip` have brought since `from`, which may be NULL.
 */
GPtrArray *late_lines_find(struct project *now, const char *tip, const char *from, GError **err);

/* The item that has those words in the newest release; or NULL. */
const struct md_block *late_line_in(const struct md_doc *doc, const struct late_line *line);
