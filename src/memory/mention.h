/*
 * Mentions of numbered entries, in values or in the raw text of a file:
 * "Decision 12", "decision #12", "D11/D12", "Cycles 10, 11, and 12", "ISS-4", "Tasks 2-5".
 */
#pragma once

#include "memory/kind.h"

/* A longer range is not a list of entries. */
#define MENTION_RANGE_LIMIT 10000

/* One number, or one range, of a mention. */
struct mention {
	const struct kind *kind;
	long first, last;             /* equal, unless it is a range */
	size_t opening;               /* of the word that names the kind */
	size_t start, end;            /* from the first digit to the last */
	size_t first_end, last_start; /* what lies between joins the ends of a range */
	bool abbreviated;
};

struct mention_scan {
	struct slice text;
	/* The rest starts as zero. */
	struct mention current;
	size_t offset;
	bool plural;
};

/* The next one, or NULL. It lasts until the next call. */
const struct mention *mention_next(struct mention_scan *scan);
