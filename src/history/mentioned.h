/*
 * The numbers that a file mentions, from the cache. It is a sieve: most files never change, and
 * scanning them again would be most of a search.
 */
#pragma once

#include "memory/mention.h"
#include "memory/project.h"

/* Both give struct mention, with no more set than the kind, the numbers and `has_rivals`. */
GArray *mentioned_in_text(struct project *project, const char *path, struct slice text);
/* For a commit's project. It reads the file only the first time. */
GArray *mentioned_in_blob(struct project *project, const char *path, GError **err);
