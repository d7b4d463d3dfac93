/*
 * The files of the work tree, the index or a commit, read alike and on demand.
 * What a snapshot lends lives as long as it does. It borrows its repo.
 */
#pragma once

#include "git/pack.h"

typedef struct snapshot Snapshot;

/* With the files that a sparse checkout leaves out; and without them. */
struct snapshot *snapshot_of_worktree(struct repo *repo);
struct snapshot *snapshot_of_disk(struct repo *repo);
/* What is staged. An unmerged path reads as absent. */
struct snapshot *snapshot_of_index(struct repo *repo, GError **err);
/* The same, with no process of its own, after a clean merge of `parents`. It borrows them. */
struct snapshot *snapshot_of_merge(const GPtrArray *parents);
/* A name that names nothing, such as NULL or an unborn HEAD, gives a snapshot with no files. */
struct snapshot *snapshot_of_commit(struct repo *repo, const char *name);
/* The same files, edits included, with no record of those edits. */
struct snapshot *snapshot_copy(const struct snapshot *original);
/* The same snapshot, to be freed once more. */
struct snapshot *snapshot_share(struct snapshot *snapshot);
void snapshot_free(struct snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

struct repo *snapshot_repo(const struct snapshot *snapshot);
/* The name that snapshot_of_commit() was given; NULL for other snapshots. */
const char *snapshot_commit(const struct snapshot *snapshot);
bool snapshot_is_on_disk(const struct snapshot *snapshot);

/* Lends the content; NULL if there is no such file. In git's snapshots a symlink is none. */
bool snapshot_read(struct snapshot *snapshot, const char *path, GBytes **content, GError **err);
/* The same, but NULL also for a file that is too large for us, or a link that leads outside. */
bool snapshot_read_usable(struct snapshot *snapshot, const char *path, GBytes **content,
			  GError **err);
/* Whether there is such a file. In a partial clone this fetches nothing. */
bool snapshot_has(struct snapshot *snapshot, const char *path, bool *has, GError **err);
/* Or a symlink or a submodule of git's. */
bool snapshot_has_any(struct snapshot *snapshot, const char *path, bool *has, GError **err);
/* The id that git gave the file; empty for one that is on disk or was put. It reads no file. */
bool snapshot_blob(struct snapshot *snapshot, const char *path, struct object_id *id, GError **err);
/* An id that stands for the file's content, and no other; empty if there is no such file. */
bool snapshot_id(struct snapshot *snapshot, const char *path, struct object_id *id, GError **err);
/* Whether both hold the same there. It reads no more than it must. */
bool snapshot_same(struct snapshot *a, struct snapshot *b, const char *path, bool *same,
		   GError **err);
/* The paths of all files below `folder`, sorted. */
GPtrArray *snapshot_list(struct snapshot *snapshot, const char *folder, GError **err);
/* With symlinks and submodules. On disk, one that is checked out shows by its ".git" file. */
GPtrArray *snapshot_list_all(struct snapshot *snapshot, const char *folder, GError **err);

/* Of two commits: puts the files that `after` adds or changes in a set that owns its strings. */
bool snapshot_add_changed(struct snapshot *before, struct snapshot *after, GHashTable *paths,
			  GError **err);
/* Of a path of git's that has been read. */
bool snapshot_is_folder(const struct snapshot *snapshot, const char *path);
bool snapshot_is_executable(const struct snapshot *snapshot, const char *path);
/* The id of a symlink or a submodule; NULL for anything else. */
const char *snapshot_link(const struct snapshot *snapshot, const char *path);

/* Changes a file in this snapshot alone. A NULL `content` removes it. */
void snapshot_put(struct snapshot *snapshot, const char *path, GBytes *content);
/* Of a file that has been put. */
void snapshot_set_executable(struct snapshot *snapshot, const char *path, bool is_executable);
/* The number of calls of snapshot_put(), on it or on what it is a copy of. */
unsigned snapshot_age(const struct snapshot *snapshot);
/* The paths given to snapshot_put(), each once. */
const GPtrArray *snapshot_edited(const struct snapshot *snapshot);
/* The mode and id of one of those; no id if it was removed. New content goes to `pack`. */
struct tree_entry snapshot_entry(const struct snapshot *snapshot, const char *path,
				 struct pack *pack);

/* Of git's it reads no content. On disk, a link or a file that is too large for us goes unread. */
bool snapshot_rename(struct snapshot *snapshot, const char *old, const char *new, GError **err);
/* Of a file or folder on disk. It is no edit, and a file then reads as absent under both names. */
void snapshot_rename_unread(struct snapshot *snapshot, const char *old, const char *new);

struct rename {
	char *old, *new;
};

/* What those two were given on disk, in order; for git/renames.h. */
const GPtrArray *snapshot_renames(const struct snapshot *snapshot);

/* Of an index: the paths that differ from HEAD, and those among them that are unmerged. */
const GPtrArray *snapshot_staged(const struct snapshot *snapshot);
const GPtrArray *snapshot_unmerged(const struct snapshot *snapshot);
