/* Keeping the learnings few and true. Nothing is deleted, and a second run changes nothing. */
#pragma once

#include "base/json.h"
#include "edit/transaction.h"

/*
 * Archives the superseded, weighs outcomes, merges those that say the same of the same files, and
 * rebuilds the index. Returns { changes, aged, unreadable_rows }: see remark.h for the first two.
 */
cJSON *consolidate(struct transaction *transaction, GError **err);
