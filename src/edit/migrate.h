/* Moving a project from v1 Markdown to YAML. The Markdown is left as it is. */
#pragma once

#include "edit/transaction.h"

/*
 * Puts in the transaction the YAML of each v1 file that has none yet, and points the mapping of
 * docs.yaml at it. Write it with transaction_write(): its faults are the Markdown's. `report` gets
 *
 *	{ files: [{ from, to, written, entries?, archived? }], review: [text] }
 *
 * where `review` is what needs a person.
 */
bool migrate_project(struct transaction *transaction, cJSON *report, GError **err);
