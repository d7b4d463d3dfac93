/* The stale mentions of a work tree, where an answer must come at once. */
#pragma once

#include "history/stale.h"

/*
 * Of history it reads only `among`, which is as `commits` in a search, or else the recent commits.
 * `kind` is as there too.
 */
struct stale *stale_find_quickly(struct project *worktree, const struct kind *kind,
				 const char *const *among, GError **err);
