/*
 * After a squash or a pick, one side has a record as 5 that the other still has as 4. Git sees two
 * new files and keeps both.
 */
#pragma once

#include "memory/project.h"

/*
 * Of each such pair in `log`, which is of `result`, removes the one whose number is taken, and
 * merges its edits, and those of its attachments, into the other. Two that never had the same
 * text, or whose edits conflict, stay two: many a task is called "Write tests".
 */
bool record_copies_join(struct project *result, const struct log *log, struct project *ours,
			struct project *theirs, GError **err);

/* Before a merge: whether it is going to leave as two the sides' records with that slug. */
bool record_copies_are_two(const struct kind *kind, struct slice slug, struct project *ours,
			   struct project *theirs, bool *are_two, GError **err);

/* Adds to `paths`, in pairs, the records of one slug in `result` of which each side had one. */
bool record_copies_list(struct project *result, struct project *ours, struct project *theirs,
			GPtrArray *paths, GError **err);
