/* Whole files: read within a limit, replaced atomically, guarded by locks. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

#define FILE_SIZE_LIMIT ((size_t)64 << 20)

/* By their spelling alone. True of the folder itself, and of anything below "" or "/". */
bool path_is_below(const char *path, const char *folder);
/* An absolute path with the links among its folders followed, as far as those exist. */
char *path_through_links(const char *path);

/*
 * Where the file system ignores case, "TODO.md" opens "todo.md". This gives that other name, or
 * NULL if the file has the name that `path` ends with, or does not exist. `listed` is a set that
 * owns its paths; it keeps those that were seen, so that a folder is listed once for all its files.
 */
char *file_other_name(const char *path, GHashTable *listed);

/* Refuses a size above FILE_SIZE_LIMIT. */
bool file_check_size(size_t size, GError **err);

/* A file that does not exist is no error: `*content` is then NULL. */
bool file_read(const char *path, GBytes **content, GError **err);
/* All that a pipe or a file has left to give, within the same limit. */
GBytes *file_read_fd(int fd, GError **err);
/* The trimmed text of a small state file, or NULL if it cannot be read. */
char *file_read_trimmed(const char *path);

/* In nanoseconds since 1970; 0 if there is no such file. */
gint64 file_written_at(const char *path);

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
#define FILE_TEMPORARY_PREFIX ".agentera-draft-"

/* A new file beside `path`, to be renamed to it; or -1 and errno. Free its name either way. */
int file_open_temporary(const char *path, int mode, char **temporary);
/* Leaves one that its writer still has open. */
void file_remove_idle(const char *temporary);

/* Succeeds if there is no such file. */
bool file_remove(const char *path, GError **err);

/* The kernel holds the lock, so a killed process leaves none behind. */
typedef struct file_lock {
	int fd, folder_fd;
	bool marked;
	bool abandoned; /* the holder before this one died holding it */
} FileLock;

/* Waits for its turn. */
struct file_lock *file_lock(const char *path, GError **err);
/* Waits for `patience` microseconds at most, and then refuses in those words. */
struct file_lock *file_lock_within(const char *path, gint64 patience, const char *refusal,
				   GError **err);
/* Whether a read-only mount or permissions keep us from writing it. If not, it is created. */
bool file_is_barred(const char *path);
/*
 * Also waits for a lock on `folder`, which takes no right to write. It takes over `lock`, which may
 * be NULL; only then is it an error that the file system cannot lock a folder, as NFS cannot.
 */
struct file_lock *file_lock_folder(struct file_lock *lock, const char *folder, GError **err);
void file_unlock(struct file_lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileLock, file_unlock)
