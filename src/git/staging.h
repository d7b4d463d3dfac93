/* Changing an index, and committing it. */
#pragma once

#include "git/changes.h"

/* The side index lies beside the user's, to make a commit without locking or changing theirs. */
enum index_file { USER_INDEX, SIDE_INDEX };

/* Makes it hold the tree of `base`, with `paths` as the work tree has them or lacks them. */
bool side_index_fill(const struct repo *repo, const char *base, const GPtrArray *paths,
		     GError **err);
void side_index_remove(const struct repo *repo);
/* Stores its tree, and returns the id. */
char *side_index_tree(const struct repo *repo, GError **err);

/* Stages exactly these paths. */
bool staging_add(const struct repo *repo, enum index_file index, const GPtrArray *paths,
		 GError **err);
/* What is staged, against a commit or a tree: an array of struct file_change. */
GPtrArray *staging_changes(const struct repo *repo, enum index_file index, const char *base,
			   GError **err);
/* Through the hooks. Returns what git_converse() does. */
int staging_commit(const struct repo *repo, enum index_file index, const char *message,
		   char **words, GError **err);

/* The rest are for the user's index. This gives it the new sides of a diff, and no file is read. */
bool staging_take(const struct repo *repo, const GPtrArray *changes, GError **err);
/* Leaves nothing staged, and the files alone. New ones can stay marked as to be added. */
bool staging_reset(const struct repo *repo, bool marks_added, GError **err);
/* Makes the paths of `changes`, a diff that leads to `source`, as that commit has them. */
bool staging_restore(const struct repo *repo, const char *source, const GPtrArray *changes,
		     bool on_disk, GError **err);
/* Moves what is uncommitted at these paths to a stash, be it untracked or ignored. */
bool staging_stash(const struct repo *repo, const char *message, const GPtrArray *paths,
		   GError **err);
/* The files on disk that are marked skip-worktree or assume-unchanged, so that git sees no edit. */
bool staging_list_unwatched(const struct repo *repo, GPtrArray *paths, GError **err);
