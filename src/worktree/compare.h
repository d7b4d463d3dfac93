/* How the memory of each worktree stands to that of the one which would receive it. */
#pragma once

#include "base/json.h"
#include "git/worktree-list.h"

/*
 * An array with an object for each of `worktrees` but `target`, as git-agentera-worktree(1) gives
 * it. What cannot be read of one is among its "faults".
 */
cJSON *compare_worktrees(struct repo *repo, const GPtrArray *worktrees,
			 const struct worktree *target, GError **err);
