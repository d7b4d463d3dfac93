/* What the subcommands of `roadmap` share. */
#pragma once

#include "cmd/commands.h"
#include "features/roadmap/roadmap.h"

#define INDENT 2

int cmd_roadmap_blockers(char **argv);
int cmd_roadmap_scan(char **argv);

struct roadmaps *roadmaps_of_worktree(struct repo *repo, GError **err);
/* Tells of those that could not be read, and so are missing above. Returns the exit code. */
int roadmaps_verdict(const struct roadmaps *roadmaps);
/* What waits on the user, and what else is worth knowing. */
void roadmap_draw_notes(struct page *page, const struct roadmap *roadmap);
