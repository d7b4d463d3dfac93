/* The way of a piece of evidence: from an agent to the intake, and by a person's word to a card. */
#pragma once

#include "features/evidence/intake.h"

/*
 * Queues an item, if the redactor admits it, its card would be sound, and there is room. Returns
 * { id, duplicate }: one that is pending already is not queued again.
 */
cJSON *evidence_submit(struct transaction *transaction, const cJSON *fields, GError **err);

/*
 * Makes a card of a pending item; or puts a card back in force, as reviewed. Returns
 * { id, path, diff, similar: [ITEM], changes }, the last being what had to make room for it.
 */
cJSON *evidence_promote(struct transaction *transaction, const char *name, GError **err);

/* Sets a pending item or a card aside. */
bool evidence_reject(struct transaction *transaction, const char *name, GError **err);

/* The item's record; or { id, withheld } if the redactor refuses it. */
cJSON *inventory_item(struct repo *repo, const struct intake_item *item);

/*
 * { pending: [ITEM], cards: [{ id, class?, path, state, reason?, subject? }], unreadable_lines,
 * budget: { pending, pending_limit, bytes, bytes_limit } }
 */
cJSON *inventory(struct snapshot *files, GError **err);
