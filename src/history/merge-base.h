/* The base of a merge, as git's recursive strategy and our driver make it. */
#pragma once

#include "memory/project.h"

/* The artifacts of several bases are merged into one. Unrelated histories have an empty one. */
struct project *merge_base_project(struct repo *repo, const char *ours, const char *theirs,
				   GError **err);
/* That has only the records of the first base. This adds those that the others alone have. */
bool merge_base_add_records(struct project *base, const char *ours, const char *theirs,
			    GError **err);
