/* Compacting logs on request, with an account of each entry that moves or has to wait. */
#pragma once

#include "edit/transaction.h"

/* The paths that `names` mean, each an artifact's name or a path. With none, of all logs. */
GPtrArray *compaction_select(struct transaction *transaction, char **names, GError **err);

/* If the log is over its limits, adds { path, artifact, archived, dropped, waiting } to `reports`.
 */
bool compaction_run(struct transaction *transaction, const char *path, cJSON *reports,
		    GError **err);
