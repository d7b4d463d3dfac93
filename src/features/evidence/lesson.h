/* Class C. A lesson's cause is a guess, which fades unless its history keeps confirming it. */
#pragma once

#include "features/evidence/card.h"

enum lesson_event { EVENT_CONFIRMED, EVENT_NOT_APPLICABLE, EVENT_COUNTER_EVIDENCE, EVENTS };
extern const char *const event_names[EVENTS + 1];

struct lesson_history {
	size_t count[EVENTS], all;
	size_t unreadable; /* rows without a valid date and event */
	long vouched; /* the day that it was last confirmed, promoted or first seen; or NO_DAY */
};

/* From a `history` list among its fields, and from a table in its body. */
struct lesson_history lesson_history(const struct card *card);

/* Why it should no longer be in force; NULL if it may stay. */
char *lesson_decay(const struct card *card);

bool lesson_draw(struct snapshot *files, const cJSON *item, cJSON *fields, GString *body,
		 GError **err);

/* Adds to its history. Refuses a card of another class. */
bool lesson_observe(struct transaction *transaction, const struct card *card,
		    enum lesson_event event, long day, const char *context, GError **err);

/* Makes it a hypothesis; or, with a NULL `reason`, puts it in force as of today. */
bool lesson_set_status(struct transaction *transaction, const struct card *card, const char *reason,
		       GError **err);
