/* The part of a briefing that tells a linked worktree what the main one knows and it does not. */
#pragma once

#include "features/agent/briefing.h"
#include "git/repo.h"

/* Call it last, since it leaves out what the other sections have. */
void briefing_add_behind(struct briefing *briefing, struct repo *repo);
