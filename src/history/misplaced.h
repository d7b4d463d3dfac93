/*
 * Git merges by path. So where one side has renamed "ADR-012.md" and given that name to another
 * record, what the other side has done under the old name can merge cleanly into the wrong one.
 */
#pragma once

#include "history/meaning.h"

struct misplaced_edit {
	char *path;     /* of the record or attachment, where it was edited */
	char *rightful; /* and on the other side */
	enum side editor;
};

GPtrArray *misplaced_edits_new(void);

/*
 * An array of those that a merge of the two sides would misplace. With `results`, projects that
 * end with NULL, only those that each of these has in the wrong record, and lacks in the right one.
 */
GPtrArray *misplaced_edits_find(struct sides *sides, struct project *const *results, GError **err);
