/* The fields of memory/supersede.h, as they are written. */
#pragma once

#include "edit/transaction.h"

/*
 * Spells out what `value` names, as in "Decision 2, Decision 5": a bare "2" would not follow its
 * entry to another number. Refuses an entry that the log has never had, and the one called `own`.
 */
cJSON *supersede_spell(struct transaction *transaction, const struct kind *kind, const char *own,
		       const cJSON *value, GError **err);
