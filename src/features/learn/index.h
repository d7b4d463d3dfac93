/* INDEX.md: a table of the learnings, newest first. Prose above and below the table is kept. */
#pragma once

#include "features/learn/learning.h"
#include "format/lines.h"

/* The file that replaces `old`, which may be NULL. Learnings that fail the gate are not in it. */
GBytes *learning_index_build(GBytes *old, const GPtrArray *learnings);

/* Whether it has the same rows as that, however they are spaced and ordered. */
bool learning_index_is_current(GBytes *index, const GPtrArray *learnings);

/*
 * Merges row by row and cell by cell, and never conflicts: a row that either side removed goes,
 * and where both changed a cell, ours holds, since the learning's own file then conflicts.
 * A side that lacks the file is NULL.
 */
GBytes *learning_index_merge(GBytes *const text[SIDES]);
