/* Changes to the learnings in a transaction. Call learning_reindex() after the last of them. */
#pragma once

#include "edit/transaction.h"
#include "features/learn/learning.h"

/*
 * Adds a learning, stamped and under an id that none has had, and returns it. `text` is a body, or
 * a whole file whose header `fields` override. A NULL `slug` is made from the topic.
 */
struct learning *learning_add(struct transaction *transaction, GBytes *text, const cJSON *fields,
			      const char *slug, GError **err);

/* Vouches for the body as it stands: sets its hash, and ends its call for review. */
bool learning_stamp(struct transaction *transaction, struct learning *learning, GError **err);

/* See frontmatter_update(). `learning` itself keeps what it was read with. */
bool learning_update(struct transaction *transaction, const struct learning *learning,
		     const cJSON *fields, const char *body, GError **err);
/* Moves it to the archive with `fields` and the date added, and overwrites nothing there. */
bool learning_archive(struct transaction *transaction, const struct learning *learning,
		      cJSON *fields, GError **err);

/*
 * Archives the superseded, weighs outcomes, merges those that say the same of the same files, and
 * rebuilds the index. Nothing is deleted, and a second run changes nothing. Returns
 * { changes, aged, unreadable_rows }: see remark.h for the first two.
 */
cJSON *consolidate(struct transaction *transaction, GError **err);

/* Makes no index where there is neither one nor a learning. */
bool learning_reindex(struct transaction *transaction, GError **err);
