/* Files in the work tree. No path, through `..` or a symlink, leads outside it or into .git. */
#pragma once

#include "base/file.h"
#include "git/repo.h"

/* The paths in the index that match one of `pathspecs`; all of them if there is none. */
GPtrArray *worktree_find_tracked(const struct repo *repo, const GPtrArray *pathspecs, GError **err);

/* Whether a path, as it is written, stays inside. */
bool worktree_path_is_inside(const char *path);
/* The real path on disk, whether or not the file exists yet. */
char *worktree_locate(const struct repo *repo, const char *path, GError **err);

/* `*content` is NULL if there is no such file on disk. */
bool worktree_read_disk(const struct repo *repo, const char *path, GBytes **content, GError **err);
/* The same, but the index stands in for a file that a sparse checkout leaves out. */
bool worktree_read(const struct repo *repo, const char *path, GBytes **content, GError **err);
/* Atomic. A NULL `content` removes the file. One that was left out is checked out first. */
bool worktree_write(const struct repo *repo, const char *path, GBytes *content, GError **err);

/* Our temporary files count as untracked, though info/exclude names them. */
enum find { FIND_UNTRACKED, FIND_IGNORED, FIND_UNIGNORED };
GPtrArray *worktree_find(const struct repo *repo, enum find which, const char *const *pathspecs,
			 GError **err);
/* For each of the NUL-ended `paths`, three strings: the path, "merge", and its value. */
GPtrArray *worktree_merge_attributes(const struct repo *repo, const GString *paths, GError **err);

/* Removes the temporary files (base/file.h) that a kill has left. Call it under the lock. */
bool worktree_clear_temporaries(const struct repo *repo, GError **err);

/*
 * Hold it from reading a file to replacing it. It waits, so never take it twice. If its last
 * holder was killed, it clears the temporary files and finishes its change (git/save.h).
 */
struct file_lock *worktree_lock(const struct repo *repo, GError **err);

/* As in Codex's sandbox. Files can be locked and written there, but not committed. */
bool git_dir_is_read_only(const struct repo *repo);
