/* What the scanner looks for. */
#pragma once

#include "base/pattern.h"
#include "scan/scanner.h"

/* Each rule is one bit of a word. */
#define SCAN_RULE_LIMIT 64

struct scan_rule {
	enum scan_class class;
	bool recognised;
	const char *category, *what;
	/* Each way that a match can begin, in any letter case, with '|' between them. */
	const char *openings;
	/* Tried only at an opening. The hit is its first group, if that took part, or all of it. */
	struct pattern pattern;
	/* If set, it has the last word on a match. */
	bool (*confirm)(struct slice hit);
};

extern struct scan_rule scan_rules[];
extern const size_t scan_rule_count;
