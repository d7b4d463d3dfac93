/* The one page that shows all roadmaps. It depends on their text alone, not on the date. */
#pragma once

#include "roadmap/roadmap.h"

#define DASHBOARD_PATH "agents/roadmaps-progress.md"

/*
 * The dashboard that belongs to `roadmaps`, saved in the manner of `old`, which may be NULL.
 * Refuses if a roadmap is unreadable, or if `old` is not a generated file.
 */
GBytes *dashboard_render(const struct roadmaps *roadmaps, GBytes *old, GError **err);
