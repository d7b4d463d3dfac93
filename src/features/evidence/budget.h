/* Keeping the cards in force few enough to read. */
#pragma once

#include "features/evidence/card.h"
#include "features/evidence/limits.h"

/*
 * Demotes the least confirmed lessons and quarantines the least followed conventions until each
 * limit holds, and adds that to `changes`. The card at `spared`, which may be NULL, stays.
 */
bool budget_keep(struct transaction *transaction, const struct evidence_limits *limits,
		 const char *spared, cJSON *changes, GError **err);
