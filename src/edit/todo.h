/* Filing, moving and resolving the items of TODO.md, and the entities that mirror them. */
#pragma once

#include "edit/transaction.h"

/* The headings that a new section gets. */
extern const char *const todo_titles[TODO_SECTIONS];

/* { number, id, severity, text, line }, where `id` is "ISS-4", that of its tag, or null. */
cJSON *todo_describe(const struct entry *item);

/*
 * Adds an open item, and describes it. It is named as the file's other items
 * are: by the next ISS number, by a new entity's id, or not at all. `type` may be NULL.
 */
cJSON *todo_add(struct transaction *transaction, enum todo_section severity, const char *type,
		const char *text, GError **err);

/*
 * Takes the item that `which` names (ISS-4, 4, an id, or words that only it has) to a section,
 * and describes it. Into TODO_RESOLVED it is ticked and gets `note`; out of it, reopened.
 */
cJSON *todo_move(struct transaction *transaction, const char *which, enum todo_section to,
		 const char *note, GError **err);
