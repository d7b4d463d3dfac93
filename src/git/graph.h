/*
 * The history of all branches, held in memory. A command that merges a hundred branches asks for
 * the versions of a file a thousand times, and a process for each would be most of its time.
 */
#pragma once

#include "git/object.h"

/* It lasts until repo_forget(). */
bool graph_load(struct repo *repo, GError **err);

/*
 * The ids that `git rev-list --full-history` gives for `revisions` and `path`. `*ids` stays NULL
 * if no graph is loaded, or that cannot tell. The array borrows its strings. SINCE_BIRTH only
 * saves a walk, and is passed over.
 */
bool graph_changing(struct repo *repo, const char *const *revisions, const char *path,
		    GPtrArray **ids, GError **err);
