/* Which offshoots have an entry that came here, and lost its number on the way. */
#pragma once

#include "history/copies.h"
#include "memory/project.h"

/* Removes the others from `offshoots`. */
bool offshoots_keep_displaced(GArray *offshoots, struct project *now, GError **err);
