/* Merges of small texts: a value, a paragraph, a run of comments. */
#pragma once

#include "merge/merge.h"

/* The side that has the outcome, if at most one changed it or both did alike; else SIDES. */
enum side prose_choose(const struct slice text[SIDES]);

/* By that, by mentions that one side only renumbered, or by lines. NULL for a conflict. */
GBytes *prose_merge(const struct slice text[SIDES]);

/* Comments never conflict: our lines, without those that they removed, and then their new ones. */
void prose_merge_comments(GString *out, const struct slice text[SIDES]);

/* Writes a conflict as the request says. Each text is whole lines. */
void prose_add_conflict(GString *out, const struct slice text[SIDES],
			const struct merge_request *request);
