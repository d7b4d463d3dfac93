/* All the evidence, as it may be shown: text that the gate would refuse is withheld. */
#pragma once

#include "features/evidence/intake.h"

/* The item's record; or { id, withheld } if the redactor refuses it. */
cJSON *inventory_item(struct repo *repo, const struct intake_item *item);

/*
 * { pending: [ITEM], cards: [{ id, class?, path, state, reason?, subject? }], unreadable_lines,
 * budget: { pending, pending_limit, bytes, bytes_limit } }
 */
cJSON *inventory(struct snapshot *files, GError **err);
