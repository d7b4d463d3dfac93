/*
 * A command that is killed after it has written has told nobody, so it is run again, and would
 * add its entry twice. So it notes its request and its answer before it writes, and takes the
 * note away once it has answered. A note that is left answers the same request in its place.
 *
 * A receipt counts for some minutes, and only while its files are as our commands left them: a
 * change that was never written, or that the user has undone, is made afresh.
 */
#pragma once

#include "edit/transaction.h"

/* Those that count, by request. Each is { time, files, said, result }. Never NULL. */
cJSON *receipts_read(struct transaction *transaction);
bool receipts_write(struct transaction *transaction, const cJSON *receipts, GError **err);

/* What a request is known by: its words, and whatever else it has read. */
char *receipt_key(char **argv, struct slice input);
/* For the edits that are about to be saved. */
void receipts_add(cJSON *receipts, const char *key, struct transaction *transaction,
		  const char *said, const cJSON *result);
/* After it is saved: `key`, which may be NULL, is answered, and the others follow the edits. */
void receipts_close(cJSON *receipts, const char *key, struct transaction *transaction);
