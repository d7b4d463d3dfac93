/* A merge in which no entry moves is calm. Knowing that before it is committed saves a process. */
#pragma once

#include "git/snapshot.h"

/* In the git dir: the parents of the last calm merge. The shell of post-merge reads it. */
#define CALM_FILE "agentera/calm"

/* While git lists what is staged: reads the logs in which the parents differ, to speed the rest. */
void calm_read_ahead(struct repo *repo, char **heads);

/* `index` is a clean merge of HEAD and `heads`. In doubt, it is not calm. */
void calm_note(struct snapshot *index, char **heads);
