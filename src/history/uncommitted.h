/* Lines that no commit or stash holds. Nothing shows which numbers they were written in. */
#pragma once

#include "history/site.h"

/*
 * Adds to `list` a struct stale_mention for each mention in an untracked file that `numbers` would
 * move. With `edited_too`, also for those in the lines of tracked files that `project` lacks.
 */
bool uncommitted_list(struct project *project, const struct renumbering *numbers, bool edited_too,
		      GPtrArray *list, GError **err);

/*
 * The files that an autostash has left behind are in its numbers. This makes a copy of it that
 * holds those of `list`, for a hint to name.
 */
char *uncommitted_add_to_stash(struct repo *repo, const char *stash, const GPtrArray *list,
			       GError **err);
