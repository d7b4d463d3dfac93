/* What is under way in a work tree: files that differ, and an operation that has stopped. */
#pragma once

#include "git/object.h"

struct change {
	char *path;
	char staged, unstaged; /* the two letters of `git status --short` */
	unsigned mode;         /* this and the id are the new side's, and only a diff has them */
	struct object_id id;
};

/*
 * Both return an array of struct change, and see a rename as a removal and an addition.
 * The first takes more arguments for `git status`, and no lock. The second takes a whole diff
 * command with "--raw" and "-z", and puts each file's letter in `staged`.
 */
GPtrArray *changes_in_worktree(const struct repo *repo, const char *const *args, GError **err);
GPtrArray *changes_of_diff(const struct repo *repo, const char *const *args, const char *const *env,
			   GError **err);

/* The same for two commits or trees. */
GPtrArray *changes_between(const struct repo *repo, const char *from, const char *to, GError **err);

/* Refuses in the middle of a merge, a rebase, a pick or the like. */
bool changes_refuse_operation(struct repo *repo, GError **err);

/* For `-z` input: appends `field` and its NUL. */
void git_add_field(GString *input, const char *field);
/* Like git_run(), with changes to the environment and something to read. */
bool git_feed(const struct repo *repo, const char *const *args, const char *const *env,
	      const GString *input, GError **err);
/* Returns its exit code, or -1. `*words` is what it and its hooks said, or NULL. */
int git_converse(const struct repo *repo, const char *const *args, const char *const *env,
		 char **words, GError **err);
