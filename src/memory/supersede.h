/*
 * Which entries have taken the place of which. The newer one says so under "supersedes"; or the
 * older one under "superseded_by", or with a status such as "Superseded by ADR-0007". Both name
 * the other by a mention, so the link follows a change of number as any mention does.
 */
#pragma once

#include "memory/stored-log.h"

#define SUPERSEDES_KEY "supersedes"
#define SUPERSEDED_KEY "superseded_by"
/* In each of the three, so a text without it need not be looked at. */
#define SUPERSEDE_STEM "upersede"

/* What a field's value names, as stored_log_cite_as() would. A bare number is of `kind`. */
GPtrArray *supersede_names(const struct kind *kind, const cJSON *value);

/* A table from the name of each superseded entry to an array of the names of its successors. */
GHashTable *successors_new(void);
/* Adds what the entry called `name` says. */
void successors_note(GHashTable *successors, const struct kind *kind, const char *name,
		     const cJSON *fields);
/* Whether it has one of the three fields. */
bool entry_may_supersede(const struct entry *entry);
/* Of the entries that stand in the log. */
GHashTable *successors_in(const struct stored_log *stored_log);

/* "superseded by Decision 4 and Decision 6", for a value of the table; NULL for NULL. */
char *successors_describe(const GPtrArray *names);
