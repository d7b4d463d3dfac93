/* Changing a decision among entities, by a revision (memory/revision.h). */
#pragma once

#include "edit/transaction.h"

/* As field_set(). `base` is the record in the file at `path`, which stays as it is. */
bool revise_decision(struct transaction *transaction, const char *path, const struct yml_node *base,
		     const char *const *keys, cJSON *value, GError **err);
