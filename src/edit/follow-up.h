/* What follows from an entry: fields that it implies, and lines in other files. */
#pragma once

#include "edit/transaction.h"

/*
 * Fills in what is absent and is said elsewhere in `fields`: a decision's choice, and an
 * audit's dimensions, grades and counts of findings.
 */
void follow_up_derive(const struct kind *kind, cJSON *fields);

/*
 * Writes `line`, or else the `what` of a feat, fix or refactor cycle, in the changelog. `*group`
 * is where it went; NULL for another type of cycle, or if the project has no changelog.
 */
bool follow_up_cycle(struct transaction *transaction, const cJSON *cycle, const char *line,
		     const char **group, GError **err);

/* Files each finding that is not an open item already, and adds the new items to `filed`. */
bool follow_up_audit(struct transaction *transaction, const cJSON *audit, cJSON *filed,
		     GError **err);
