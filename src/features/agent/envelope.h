/* The JSON that a subagent hands back to its caller, in the forms that agent-config gives it. */
#pragma once

#include "base/finding.h"

/* These check the text, and return what the caller should do next, for --json. */
cJSON *envelope_check(struct slice plain, const char *path, GPtrArray *findings);
/* What comes with the envelope: findings and a handoff, or a stop at the token budget. */
cJSON *envelope_check_body(struct slice plain, const char *path, GPtrArray *findings);
