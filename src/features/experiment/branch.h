/* The branch on which `experiment run` makes its tries, and the worktree that has it. */
#pragma once

#include "git/repo.h"

typedef struct branch {
	char *name; /* "experiment/NAME" */
	bool exists, is_here;
	char *worktree; /* NULL if it is not checked out */
} Branch;

struct branch *branch_find(const struct repo *repo, const char *experiment, GError **err);
void branch_free(struct branch *branch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Branch, branch_free)

/* Refuses if the experiment has its branch, and that is not the one checked out here. */
bool branch_refuse_elsewhere(const struct repo *repo, const char *experiment, GError **err);

/* A new branch starts at HEAD. A NULL `path` is beside the work tree: ../project-NAME. */
bool branch_check_out(const struct repo *repo, struct branch *branch, const char *path,
		      GError **err);
