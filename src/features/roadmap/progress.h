/* How far a roadmap has come, and what it waits for. */
#pragma once

#include "features/roadmap/roadmap.h"

/* Done among done and open; steps that were put off or cancelled count for neither. */
unsigned tally_percent(struct tally tally);
/* "███░░░░░░░" */
char *tally_bar(struct tally tally, unsigned width);
/* "not started", "in progress", "done", "skipped" or "empty". */
const char *tally_state(struct tally tally);

unsigned roadmap_open_blockers(const struct roadmap *roadmap);

/* One line for each thing that only the user can settle, without the roadmap's name. */
GPtrArray *roadmap_waiting_on_user(const struct roadmap *roadmap);
/* One line for each other thing that is worth knowing, such as that it can be archived. */
GPtrArray *roadmap_remarks(const struct roadmap *roadmap);

/* Its path, title, tally, open_blockers and waiting_on_user. */
cJSON *roadmap_to_json(const struct roadmap *roadmap);
/* { roadmaps, total }, each roadmap with its phases too. */
cJSON *roadmaps_to_json(const struct roadmaps *roadmaps);
