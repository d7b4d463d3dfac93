/* hatch3r's iteration summary: a recap of a few lines, or the nine sections or five fields before
 * it. */
#pragma once

#include "base/finding.h"
#include "git/repo.h"

enum summary_shape { SUMMARY_FIVE = 1 << 0, SUMMARY_NINE = 1 << 1, SUMMARY_RECAP = 1 << 2 };

struct summary_context {
	struct repo *repo;        /* that holds the bypass log and the learnings; may be NULL */
	enum summary_shape shape; /* 0 to go by the text */
};

/* Checks a message that ends in a summary. Returns what it says, for --json. */
cJSON *summary_check(const struct summary_context *context, struct slice plain, const char *path,
		     GPtrArray *findings, GError **err);
