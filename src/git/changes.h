/* The files that differ, in a work tree or between two commits. */
#pragma once

#include "git/object.h"

struct file_change {
	char *path;
	char staged, unstaged; /* the two letters of `git status --short` */
	unsigned mode;         /* this and the id are the new side's, and only a diff has them */
	struct object_id id;
};

/* An array of those. A mode of 0 is a removal. */
GPtrArray *changes_new(void);
void changes_add(GPtrArray *changes, const char *path, unsigned mode, const struct object_id *id);

/*
 * Both return an array of struct file_change, and see a rename as a removal and an addition.
 * The first takes more arguments for `git status`, and no lock. The second takes a whole diff
 * command with "--raw" and "-z", and puts each file's letter in `staged`.
 */
GPtrArray *changes_in_worktree(const struct repo *repo, const char *const *args, GError **err);
GPtrArray *changes_of_diff(const struct repo *repo, const char *const *args, const char *const *env,
			   GError **err);

/* The same for two commits or trees. */
GPtrArray *changes_between(const struct repo *repo, const char *from, const char *to, GError **err);

/* Ignored or not. */
bool change_is_untracked(const struct file_change *change);

/*
 * The untracked or ignored file or folder that checking out `path` would destroy; or NULL. Git
 * does that to an ignored one without a word. Take `changes` with "--ignored=matching".
 */
char *changes_find_obstacle(const struct repo *repo, const GPtrArray *changes, const char *path);

/* From each path that was renamed between two commits to its new one. */
GHashTable *changes_renames(const struct repo *repo, const char *from, const char *to,
			    GError **err);
