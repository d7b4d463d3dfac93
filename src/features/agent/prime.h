/* All that an agent needs to know of a project before it starts. */
#pragma once

#include "features/agent/briefing.h"
#include "git/repo.h"
#include "memory/capability.h"

#define PRIME_DEFAULT_WORDS 800

/* Nothing is shown until briefing_fit(). */
struct briefing *briefing_gather(struct repo *repo, const struct capability *capability,
				 GError **err);
