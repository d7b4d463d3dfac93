/* Bringing a worktree's branch into the current one, and removing both. */
#pragma once

#include "worktree/aside.h"
#include "worktree/checkpoint.h"

struct land_options {
	const char *skill; /* for the checkpoint; may be NULL */
	bool rebase, keep;
};

/* What has been done. It is worth telling even when the landing then failed. */
typedef struct landing {
	char *path;   /* of the worktree; NULL if there is no such one */
	char *branch; /* NULL if its HEAD is detached */
	struct checkpoint *checkpoint;
	GString *said;           /* by git and the hooks, such as the numbers that moved */
	struct object_id commit; /* HEAD once it has landed; else empty */
	GPtrArray *carried;      /* the ignored files that were copied over */
	struct aside *aside;     /* the files that were set aside, or NULL */
	bool removed, branch_removed;
} Landing;

struct landing *landing_new(void);
void landing_free(struct landing *landing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Landing, landing_free)

/*
 * `typed` is a path or a branch. It waits for its turn, and first undoes or finishes a landing
 * that was killed. After a conflict both sides are as they were, but for the checkpoint.
 */
bool land(struct repo *repo, const char *typed, const struct land_options *options,
	  struct landing *landing, GError **err);
