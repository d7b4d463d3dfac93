/* Brings edits to the work tree and the index together: both take them, or neither does. */
#pragma once

#include "git/pack.h"
#include "git/snapshot.h"

struct checkout {
	struct snapshot *staged;   /* its edited files go to the index */
	struct snapshot *worktree; /* and these to the disk */
	const char *ref_update;    /* a line for `git update-ref --stdin`, or NULL */
};

/* Starts git early. The index is then locked until a checkout is applied, or the repo is freed. */
void checkout_prepare(struct repo *repo);
/* Adds the staged files to `pack`, and stores it. Hold the work tree's lock, and give an `err`. */
bool checkout_apply(const struct checkout *checkout, struct pack *pack, GError **err);
