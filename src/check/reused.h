/* New entries under a number that a published trunk has withdrawn, as by a revert. */
#pragma once

#include "memory/project.h"

/* Of the entries of `tip` that `trunk`, a commit, lacks. No hook has settled a forge's merge. */
bool check_reused(struct project *tip, const char *trunk, GPtrArray *findings, GError **err);
