/* What a forge's merge button would get wrong in a range, or has. */
#pragma once

#include "check/check.h"

/* Adds findings at their configured levels. `tip` is a commit's; `from` may be NULL. */
bool check_request(struct project *tip, const char *from, GPtrArray *findings, GError **err);
