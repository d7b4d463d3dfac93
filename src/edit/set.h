/* Setting the fields of one entry to what a user has typed. */
#pragma once

#include "edit/field.h"
#include "memory/entry-name.h"

typedef struct assignment {
	struct transaction *transaction;
	bool force;    /* a field that is not a usual one may be added */
	bool as_yaml;  /* values are YAML, not text */
	GString *said; /* gets a line for each change */

	/* The rest starts as zero. */
	struct address address;
	char *path, *name;
	bool confirms;
} Assignment;

/* Finds the entry. `objective` says whose experiment is meant, and may be NULL. */
bool assignment_begin(struct assignment *assignment, const struct entry_name *entry,
		      const char *objective, GError **err);
/* `field` is keys joined by dots. A NULL `typed` removes it. */
bool assignment_set(struct assignment *assignment, const char *field, const char *typed,
		    GError **err);
/* Signs a confirmation that was made, and returns the entry as it is now. */
cJSON *assignment_finish(struct assignment *assignment, GError **err);

void assignment_clear(struct assignment *assignment);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Assignment, assignment_clear)
