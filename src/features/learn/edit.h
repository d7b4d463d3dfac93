/* Changes to the learnings of a draft. Call learning_reindex() after the last of them. */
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

/* Makes no index where there is neither one nor a learning. */
bool learning_reindex(struct transaction *transaction, GError **err);
