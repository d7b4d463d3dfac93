/* How the memory of each worktree stands to that of the one which would receive it. */
#pragma once

#include "git/worktree-list.h"
#include "memory/kind.h"

/* An entry that one side has added, and the other lacks. */
struct stray {
	const struct kind *kind;
	char *path, *title;
	long number;  /* NO_NUMBER if it has none */
	long becomes; /* its number if the worktree landed now */
};

/* What one side has done to the memory since they parted, committed or not. */
struct lead {
	GPtrArray *entries; /* of struct stray */
	GPtrArray *files;   /* the paths that it changed, and that differ on the other side */
};

typedef struct comparison {
	const struct worktree *worktree;
	size_t commits;     /* that have not landed */
	size_t uncommitted; /* files, of any kind */
	struct lead unlanded, behind;
	GPtrArray *faults; /* why it, or one of its files, could not be read */
} Survey;

/* A struct comparison for each of `worktrees` but `target`. It borrows them. */
GPtrArray *compare_worktrees(struct repo *repo, const GPtrArray *worktrees,
			     const struct worktree *target, GError **err);
