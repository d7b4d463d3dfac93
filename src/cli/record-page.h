/* `show` and `log` for records. Both print, and return an exit code. */
#pragma once

#include "base/pattern.h"
#include "memory/project.h"

/* Each that has the number; or else the last that had it, from history. */
int record_show(struct project *project, const struct kind *kind, long number, bool json);

/* The newest first. `grep` may have no source, and `since` be NO_DAY. */
int records_list(struct project *project, const struct kind *kind, struct pattern *grep, long since,
		 guint most, bool json);
