/*
 * What keeps a roadmap from going on:
 *
 *	## Blockers
 *	### blocker: hosting
 *	- **Status:** open
 *	- **Owner:** user
 */
#pragma once

#include "base/json.h"

enum blocker_field {
	BLOCKER_STATUS,
	BLOCKER_OWNER,
	BLOCKER_BLOCKS,
	BLOCKER_QUESTION,
	BLOCKER_WHAT_TO_DO,
	BLOCKER_RECOMMENDATION,
	BLOCKER_IF_NOTHING,
	BLOCKER_RESOLVED_WHEN,
	BLOCKER_CLASS,
	BLOCKER_RUN, /* anyone who can push can write it, so it is shown and never run */
	BLOCKER_BUDGET,
	BLOCKER_FIELDS,
};

extern const char *const blocker_labels[BLOCKER_FIELDS];

enum blocker_class { CLASS_AUTOMATIC, CLASS_BUDGETED, CLASS_CONSENT, CLASS_HUMAN, CLASSES };

extern const char *const blocker_class_names[CLASSES];

struct blocker {
	char *id;
	const char *path; /* borrowed */
	unsigned line;
	bool legacy;                  /* a "> Blocked until" note, not an entry */
	char *fields[BLOCKER_FIELDS]; /* NULL where it has none */
};

/* An id that stands at some line. */
struct blocker_mention {
	char *id;
	unsigned line;
};

struct blockers {
	GPtrArray *entries;      /* of struct blocker */
	GPtrArray *markers;      /* of struct blocker_mention: each <!-- blocked-by: id --> */
	GPtrArray *odd_headings; /* likewise: those in the section that lack "blocker:" */
};

/* `text` is a roadmap in its plain form. Fenced code is passed over. */
struct blockers blockers_parse(struct slice text, const char *path);
void blockers_clear(struct blockers *blockers);

bool blocker_is_open(const struct blocker *blocker);
const char *blocker_owner(const struct blocker *blocker);
bool blocker_needs_user(const struct blocker *blocker);
/* CLASSES if it declares none that is known. */
enum blocker_class blocker_declared_class(const struct blocker *blocker);
/* In doubt, only a person can lift it. */
enum blocker_class blocker_class(const struct blocker *blocker);

cJSON *blocker_to_json(const struct blocker *blocker);
