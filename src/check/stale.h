/* The rule `mention-stale`. */
#pragma once

#include "base/finding.h"
#include "history/stale.h"

/* Adds a finding for each of `stale`, at its configured level. It takes over `stale`, which may be
 * NULL. */
bool check_stale(struct stale *stale, struct project *project, GPtrArray *findings, GError **err);
