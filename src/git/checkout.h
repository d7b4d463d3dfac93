/* Brings edits to the work tree, the index and HEAD together: all take them, or none does. */
#pragma once

#include "git/pack.h"
#include "git/snapshot.h"

struct checkout {
	struct snapshot *staged;   /* its edited files go to the index */
	struct snapshot *worktree; /* and these to the disk */
	/* If given, HEAD moves from the one to the other, as if it had never been at the first. */
	const char *old_head, *new_head;
	const char *branch; /* that HEAD names; NULL if it is detached */
};

/* Adds the staged files to `pack`, and stores it. Hold the work tree's lock, and give an `err`. */
bool checkout_apply(const struct checkout *checkout, struct pack *pack, GError **err);
