/* Setting the fields of one entry to what a user has typed. */
#pragma once

#include "edit/transaction.h"
#include "memory/entry-name.h"

struct set_request {
	struct entry_name entry; /* with a kind alone, the document itself */
	const char *objective;   /* whose experiment is meant; may be NULL */
	char **words;     /* "field=value", or the two apart; a field is keys joined by dots */
	char **unset;     /* fields; may be NULL */
	gboolean force;   /* a field that is not a usual one may be added */
	gboolean as_yaml; /* values are YAML, not text */
};

/* Returns the entry as it is then. `said` gets a line for each change. */
cJSON *set_fields(struct transaction *transaction, const struct set_request *request, GString *said,
		  GError **err);
