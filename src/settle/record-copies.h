/*
 * After a squash or a pick, one side has a record as 5 that the other still has as 4. Git sees two
 * new files and keeps both.
 */
#pragma once

#include "memory/project.h"

/*
 * Of each such pair in `log`, which is of `result`, removes the one whose number is taken, and
 * merges its edits, and those of its attachments, into the other. Two that differ too much, or
 * whose edits conflict, stay two.
 */
bool record_copies_join(struct project *result, const struct log *log, struct project *ours,
			struct project *theirs, GError **err);
