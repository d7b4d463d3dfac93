/* Moves one entry or record at the user's word, with its mentions. It edits the snapshot. */
#pragma once

#include "settle/report.h"

struct renumber_request {
	const char *path;          /* of its log */
	const struct entry *entry; /* as `worktree` has it */
	long number;               /* NO_NUMBER for the next that is free */
	bool force;                /* even if it is published */
};

bool renumber(struct project *worktree, const struct renumber_request *request,
	      struct settle_report *report, GError **err);
