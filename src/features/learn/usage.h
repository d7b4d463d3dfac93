/* The usage log: what came of applying each learning, one line a time, never rewritten. */
#pragma once

#include "edit/transaction.h"
#include "features/learn/learning.h"

#define USAGE_WINDOW 20

enum outcome { OUTCOME_HELPFUL, OUTCOME_NEUTRAL, OUTCOME_HARMFUL, OUTCOME_UNTESTED, OUTCOMES };
extern const char *const outcome_names[OUTCOMES + 1];
extern const char *const verification_names[];

struct usage_report {
	enum outcome outcome;
	const char *verification;
	const char *agent, *session; /* each may be NULL */
};

/* Appends a row for each of `names`, which end with NULL, and returns the rows. */
cJSON *usage_append(struct transaction *transaction, const char *const *names,
		    const struct usage_report *report, GError **err);

struct usage_tally {
	size_t rows;             /* of all time */
	size_t recent[OUTCOMES]; /* among the last USAGE_WINDOW */
};

/* From ids to tallies. `unreadable` gets the number of lines that are no row. */
GHashTable *usage_tally(const struct repo *repo, size_t *unreadable, GError **err);
