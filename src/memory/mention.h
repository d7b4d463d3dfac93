/*
 * Mentions of numbered entries, in values or in the raw text of a file:
 * "Decision 12", "decision #12", "D11/D12", "Cycles 10, 11, and 12", "ISS-4", "Tasks 2-5".
 */
#pragma once

#include "memory/kind.h"

/* A longer range is not a list of entries. */
#define MENTION_RANGE_LIMIT 10000

/* Those after the first are for records; see memory/record-mention.h. */
enum mention_form { BY_WORD, BY_FILE_NAME, BY_LABEL, BY_NUMBER };

/* One number, or one range, of a mention. */
struct mention {
	const struct kind *kind;
	long first, last;             /* equal, unless it is a range */
	size_t opening;               /* of the word that names the kind */
	size_t start, end;            /* from the first digit to the last */
	size_t first_end, last_start; /* what lies between joins the ends of a range */
	bool abbreviated;
	bool is_plural;  /* after "Decisions", so that a comma continues it */
	bool has_rivals; /* other folders of records are cited by its word, and are as near */
	bool is_subtask; /* "TASK-12.1", which mentions TASK-12 */
	enum mention_form form;
	struct slice slug; /* of a record whose file name stands with it; or empty */
};

/* For "%0*ld" in the place of `digits`: leading zeros say how wide a number is to be. */
static inline int padded_width(struct slice digits)
{
	return *digits.ptr == '0' ? (int)digits.len : 0;
}

struct mention_scan {
	struct slice text;
	const GPtrArray *records;  /* the kinds of records to look for too; may be NULL */
	const char *path;          /* of the text, which chooses among those; may be NULL */
	const struct kind *record; /* one such kind, in place of `records` */
	/* The rest starts as zero. */
	struct mention current;
	size_t offset;
	bool plural;
};

/* The next one, or NULL. It lasts until the next call. */
const struct mention *mention_next(struct mention_scan *scan);
