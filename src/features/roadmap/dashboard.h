/* The one page that shows all roadmaps. It depends on their text alone, not on the date. */
#pragma once

#include "features/roadmap/roadmap.h"

#define DASHBOARD_PATH "agents/roadmaps-progress.md"

/*
 * Brings it up to date, under the caller's lock; or without `write`, refuses one that is not.
 * Also refuses if a roadmap is unreadable, or if the file there is not one that we made.
 */
bool dashboard_keep(struct repo *repo, const struct roadmaps *roadmaps, bool write, GError **err);

/* Whether it says at its top that it is generated, by us or by agent-config. */
bool dashboard_is_generated(GBytes *page);
/*
 * If `files` has a dashboard that we made and that is stale, the one that should replace it.
 * Else NULL, also if a roadmap cannot be read.
 */
GBytes *dashboard_successor(struct snapshot *files);
