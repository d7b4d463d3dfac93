/*
 * A branch may cite a record that it lacks: "Skills (task-200)", of one that a teammate has filed,
 * while its own task-200 is about search. History then takes the line for one about search. Only
 * the words beside the mention say otherwise.
 */
#pragma once

#include "history/site.h"

/*
 * Doubts each stale one of `sites`, which are those of `path` in `project`, that stands beside
 * words from the title of the record that has its number there.
 */
bool sites_doubt_if_of_rival(struct sites *sites, const char *path, struct project *project,
			     GError **err);
