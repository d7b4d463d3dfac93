/*
 * The driver moves entries, and a hook then moves their mentions in other files. No hook follows a
 * stash, a patch or `git switch --merge`, and another tool may have displaced ours.
 */
#pragma once

#include "git/operation.h"

/*
 * After `moves` in the log at `path`: if no hook will follow, says what the user has to do, and
 * notes where `repair` is to look.
 */
void advise_on_mentions(struct repo *repo, const struct operation *operation, const GArray *moves,
			GBytes *theirs, const char *path);
