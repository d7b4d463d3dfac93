/* How cards age, and the passes that let them fade. Each returns its changes: see remark.h. */
#pragma once

#include "features/evidence/card.h"

/* From STATE_QUARANTINED on, a card waits for somebody to act. */
enum card_state {
	STATE_ACTIVE,
	STATE_HYPOTHESIS,
	STATE_QUARANTINED,
	STATE_STALE,
	STATE_DEVIATING,
	STATE_DECAYED,
	STATE_BROKEN,
};
extern const char *const card_state_names[];

/* `*reason`, which starts as NULL, is set where there is more to say. */
enum card_state card_state(struct snapshot *files, const struct card *card,
			   const struct evidence_limits *limits, char **reason);

/*
 * Demotes the least confirmed lessons and quarantines the least followed conventions until each
 * limit holds, and adds that to `changes`. The card at `spared`, which may be NULL, stays.
 */
bool budget_keep(struct transaction *transaction, const struct evidence_limits *limits,
		 const char *spared, cJSON *changes, GError **err);

/* Demotes decayed lessons, flags deviating conventions, and keeps the budgets. */
cJSON *upkeep_decay(struct transaction *transaction, GError **err);

/* Reads stale standards again and measures conventions. A failure has the action "stale". */
cJSON *upkeep_refresh(struct transaction *transaction, GError **err);
