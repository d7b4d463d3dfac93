/* The work trees that share a repository, as `git worktree list` knows them. */
#pragma once

#include "git/object.h"

#define BRANCH_PREFIX "refs/heads/"

struct worktree {
	char *path;
	char *branch;          /* a full ref; NULL if HEAD is detached */
	struct object_id head; /* empty before the first commit */
	bool is_main, locked;
	bool lock_is_stale; /* Claude Code took it, and that process has ended */
};

/* An array of struct worktree, the main one first. A bare repository is left out. */
GPtrArray *worktrees_list(const struct repo *repo, GError **err);

/* By a path as the user typed it, else by a branch, else by a folder's name that only one has. */
const struct worktree *worktrees_find(const GPtrArray *worktrees, const struct repo *repo,
				      const char *typed, GError **err);

/* Without BRANCH_PREFIX; or the commit, if HEAD is detached. */
const char *worktree_name(const struct worktree *worktree);
bool worktree_exists(const struct worktree *worktree);
/* Leaves `*repo` alone if it does not exist. */
bool worktree_open(const struct worktree *worktree, struct repo **repo, GError **err);
bool worktree_remove(const struct repo *repo, const struct worktree *worktree, GError **err);
/* Puts back the files that a killed removal has deleted. */
bool worktree_restore(const struct repo *repo, const struct worktree *worktree, GError **err);

/* The best common ancestor. Refuses histories that have none. */
char *git_merge_base(const struct repo *repo, const char *one, const char *other, GError **err);
