/*
 * Regular expressions, compiled on first use:
 *
 *	static struct pattern heading = { .source = "^(#+) " };
 *
 * They match bytes unless the source begins with "(*UTF)". Not for use from two threads.
 */
#pragma once

#include "base/error.h"
#include "base/slice.h"

#define PATTERN_GROUPS 12

/* For sources. Pasted text brings no-break spaces with it, and a Mac types one for Option-Space. */
#define SPACE "(?:\\s|\\xc2\\xa0)"
#define BLANK "(?:[ \\t]|\\xc2\\xa0)"

struct pattern {
	const char *source;
	void *code, *scratch;
	size_t bytes_searched;
};

/* A group that took no part has a NULL `ptr`. */
struct match {
	struct slice group[PATTERN_GROUPS];
	size_t start, end;
};

/*
 * Finds the first match at or after `from`, or leaves `match` alone. That may be NULL. Any pattern
 * can fail, at PCRE2's limits. Repeat a group with *+ or ++, or each turn takes memory.
 */
bool pattern_find(struct pattern *pattern, struct slice text, size_t from, struct match *match);

static inline bool pattern_matches(struct pattern *pattern, struct slice text)
{
	return pattern_find(pattern, text, 0, NULL);
}

/* For a source that a user typed: compile it first to see its error, and clear it after. */
bool pattern_compile(struct pattern *pattern, GError **err);
void pattern_clear(struct pattern *pattern);
