/* Whole files: read within a limit, replaced atomically, guarded by locks. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

#define FILE_SIZE_LIMIT ((size_t)64 << 20)

/* By their spelling alone. True of the folder itself, and of anything below "" or "/". */
bool path_is_below(const char *path, const char *folder);

/* Refuses a size above FILE_SIZE_LIMIT. */
bool file_check_size(size_t size, GError **err);

/* A file that does not exist is no error: `*content` is then NULL. */
bool file_read(const char *path, GBytes **content, GError **err);
/* All that a pipe or a file has left to give, within the same limit. */
GBytes *file_read_fd(int fd, GError **err);
/* The trimmed text of a small state file, or NULL if it cannot be read. */
char *file_read_trimmed(const char *path);

/* The folders that lead to `path`. */
bool file_make_parent(const char *path, GError **err);

enum file_flags {
	FILE_EXECUTABLE = 1 << 0,
	FILE_PRIVATE = 1 << 1, /* mode 0600 */
	FILE_SCRATCH = 1 << 2, /* it can be made again after a crash, so do not wait for the disk */
};

/* Leaves the old file or the new one, never a mix. Makes missing folders; keeps the mode. */
bool file_replace(const char *path, struct slice content, enum file_flags flags, GError **err);

/* A dotfile, so that one left by a kill is never taken for an artifact. Six characters follow. */
#define FILE_DRAFT_PREFIX ".agentera-draft-"

/* A new file beside `path`, to be renamed to it; or -1, with errno set. Free `*draft` either way.
 */
int file_open_draft(const char *path, int mode, char **draft);
/* Leaves one that its writer still has open. */
void file_remove_idle_draft(const char *draft);

/* Succeeds if there is no such file. */
bool file_remove(const char *path, GError **err);

/* The kernel holds the lock, so a killed process leaves none behind. Waits for its turn. */
typedef struct file_lock FileLock;
struct file_lock *file_lock(const char *path, GError **err);
/* Whether the holder before this one died holding it. */
bool file_lock_was_abandoned(const struct file_lock *lock);
void file_unlock(struct file_lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileLock, file_unlock)
