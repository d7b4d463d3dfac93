/* Where HEAD and the branches stand, and moving them. */
#pragma once

#include "git/worktree-list.h"

typedef struct branch {
	char *name;
	bool exists, is_here;
	char *worktree; /* NULL if it is not checked out */
} Branch;

/* Of the name that `prefix` and `rest` make. There need be no such branch. */
struct branch *branch_find(const struct repo *repo, const char *prefix, const char *rest,
			   GError **err);
void branch_free(struct branch *branch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Branch, branch_free)
/* In a new worktree. One that does not exist starts at HEAD. */
bool branch_check_out(const struct repo *repo, struct branch *branch, const char *folder,
		      GError **err);

/* Its id, which stands in for a HEAD that has no commit yet. */
char *git_empty_tree(const struct repo *repo, GError **err);
/* Whether `commit` is HEAD or an ancestor of it. */
bool head_contains(const struct repo *repo, const char *commit, bool *contains, GError **err);
/* Refuses unless it is at `from`. The index and the files stay. */
bool head_move(struct repo *repo, const char *from, const char *to, const char *reason,
	       GError **err);

/*
 * Looks for the newest commit after `base` that has `line`, a basic regular expression, in its
 * message. Behind HEAD it gives the id, and on `any_branch` that branch. Empty if there is none.
 */
char *branch_search(const struct repo *repo, const char *base, const char *line, bool any_branch,
		    GError **err);
/* Merged or not: `git branch -d` would ask about its upstream, not about HEAD. */
bool branch_delete(const struct repo *repo, const char *name, GError **err);

/* These are plain merges and rebases whatever the settings, and return what git_converse() does. */
int head_merge(const struct repo *repo, const char *commit, const char *message, bool forward_only,
	       char **words, GError **err);
int head_rebase(const struct repo *repo, const char *onto, char **words, GError **err);
/* `command` is "merge" or "rebase". */
bool head_abort(const struct repo *repo, const char *command, GError **err);
/*
 * The paths that going from one commit to another writes. With `replays`, also those of each commit
 * that only `from` has, as in a rebase: even a file that the next commit removes.
 */
GPtrArray *paths_written(const struct repo *repo, const char *from, const char *to, bool replays,
			 GError **err);
