/* Lines under Unreleased in CHANGELOG.md. */
#pragma once

#include "edit/transaction.h"

/* "Added", "Fixed" or "Changed", for a feat, fix or refactor; else NULL. */
const char *changelog_group_for(const char *type);

/* Adds the line, and the headings that it needs, unless Unreleased has it already. */
bool changelog_add(struct transaction *transaction, const char *path, const char *group,
		   const char *text, GError **err);

/* Moves the lines that missed a release (history/late-lines.h), and adds their words to `moved`. */
bool changelog_move_late(struct transaction *transaction, GPtrArray *moved, GError **err);
