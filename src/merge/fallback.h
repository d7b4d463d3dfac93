/* What is left for a file that cannot be merged by its structure. */
#pragma once

#include "merge/merge.h"

/* Git's merge by lines; but never a clean one that repeats a number. */
bool merge_by_lines(const struct merge_request *request, struct merge_result *result, GError **err);

/* Every line of each side, between one pair of markers. */
void conflict_as_a_whole(const struct merge_request *request, struct merge_result *result);
/* The same, from the first line that a side changed to the last. */
void conflict_round_changes(const struct merge_request *request, struct merge_result *result);
