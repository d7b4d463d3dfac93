/* The way of a piece of evidence: from an agent to the intake, and by a person's word to a card. */
#pragma once

#include "features/evidence/card.h"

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
