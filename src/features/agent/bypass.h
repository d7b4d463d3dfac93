/* hatch3r's record of each time that a user accepted a pass of low confidence. */
#pragma once

#include "edit/transaction.h"

#define BYPASS_LOG ".hatch3r/bypass-log.jsonl"

struct bypass {
	const char *command, *reason;
	const char *session; /* may be NULL */
	const GPtrArray *files;
};

/* Returns the line that it added. Refuses a reason that holds a secret or personal data. */
cJSON *bypass_append(struct transaction *transaction, const struct bypass *bypass, GError **err);

/* Whether `text` quotes the reason of some line, however it is wrapped. */
bool bypass_is_logged(struct repo *repo, struct slice text, GError **err);
