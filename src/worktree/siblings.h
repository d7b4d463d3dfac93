/* The other worktrees of a repository: the tasks that they have taken, and the entries. */
#pragma once

#include "base/file.h"
#include "memory/plan.h"

struct sibling {
	char *name; /* of its branch, or else of its folder */
	struct repo *repo;
	struct project *now, *base; /* on disk; and where it parted from this worktree */
};

/* An array of struct sibling. Where there is no other worktree, it starts no process. */
GPtrArray *siblings_load(struct repo *repo, GError **err);

/* Sets `holder` in each pending task that a sibling has taken up. It borrows their names. */
void siblings_mark_tasks(const GPtrArray *siblings, struct plan *plan);

/* Hold it from looking at the siblings to saving the plan, and take it before the work tree's. */
struct file_lock *siblings_lock(const struct repo *repo, GError **err);
