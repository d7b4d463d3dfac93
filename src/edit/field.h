/* Changing one field of an entry, in either layout. */
#pragma once

#include "edit/transaction.h"

/* Where an entry stands. It is looked up anew for each change. */
struct address {
	const struct kind *kind;
	const char *path;
	long number; /* NO_NUMBER for an entity, and for the document itself */
};

/* The entry as the transaction has it. */
cJSON *field_read_entry(struct transaction *transaction, struct address address, GError **err);

/*
 * Gives the field at `keys` (see form_put()) the `value`, which it takes over; NULL removes it.
 * Of an archived entry, only what the archive keeps can be changed.
 */
bool field_set(struct transaction *transaction, struct address address, const char *const *keys,
	       cJSON *value, GError **err);
