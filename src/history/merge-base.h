/* The base of a merge, as git's recursive strategy and our driver make it. */
#pragma once

#include "history/follow.h"

/* The commits; an empty array if the histories are unrelated. */
char **ancestor_commits(struct repo *repo, const char *ours, const char *theirs, GError **err);
/* The same in two steps. The second frees `search`. */
struct process *ancestor_search(struct repo *repo, const char *ours, const char *theirs,
				GError **err);
char **ancestor_found(struct process *search, GError **err);

/* The artifacts of those commits, merged into one if there are several. */
struct snapshot *ancestor_files(struct repo *repo, const struct ledger *ledger, char **commits,
				GError **err);
