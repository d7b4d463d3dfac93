/*
 * How records are mentioned: by a word ("ADR-0012", "ADR 12"), by the file's name
 * ("0012-cache-pages.md"), as the text of a link to it, or by the padded number alone.
 */
#pragma once

#include "memory/mention.h"

/*
 * Whether the digits from `start` to `end` open a mention of one of the scan's records. If so, it
 * fills in the current mention but for its numbers.
 */
bool record_mention_at(struct mention_scan *scan, size_t start, size_t end);

/* The slug of a file name with that number near `start`, on its line; empty if there is none. */
struct slice record_slug_beside(struct slice text, size_t start, long number);
