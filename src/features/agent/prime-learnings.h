/* The section of a briefing that holds learnings. */
#pragma once

#include "features/agent/briefing.h"
#include "features/status/status.h"

/* Those on the next action or the uncommitted files; failing that, a glimpse of the best. */
void tell_learnings(struct briefing_section *section, const struct status *status);
bool has_learnings(const struct status *status);
