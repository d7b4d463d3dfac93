/* The one page that shows all roadmaps. It depends on their text alone, not on the date. */
#pragma once

#include "roadmap/roadmap.h"

#define DASHBOARD_PATH "agents/roadmaps-progress.md"

/*
 * The dashboard that belongs to `roadmaps`, saved in the manner of `old`, which may be NULL.
 * Refuses if a roadmap is unreadable, or if `old` is not a generated file.
 */
GBytes *dashboard_render(const struct roadmaps *roadmaps, GBytes *old, GError **err);

/* Whether it says at its top that it is generated, by us or by agent-config. */
bool dashboard_is_generated(GBytes *page);
/*
 * If `files` has a dashboard that we made and that is stale, the one that should replace it.
 * Else NULL, also if a roadmap cannot be read.
 */
GBytes *dashboard_successor(struct snapshot *files);
