#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/system.h"

bool path_is_below(const char *path, const char *folder)
{
	size_t len = strcmp(folder, "/") ? strlen(folder) : 0;

	return !len || (!strncmp(path, folder, len) && (!path[len] || path[len] == '/'));
}

char *path_through_links(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *name = g_path_get_basename(path);
	g_autofree char *real = realpath(folder, NULL);

	if (!real)
		real = path_through_links(folder);
	return g_build_filename(real, name, NULL);
}

char *file_other_name(const char *path, GHashTable *listed)
{
	g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
	g_autofree char *upper = g_ascii_strup(name, -1), *lower = g_ascii_strdown(name, -1);
	g_autofree char *twin = g_build_filename(folder, strcmp(name, upper) ? upper : lower, NULL);
	g_autofree char *other = NULL;

	/* Most file systems fail this, and are spared the listing. */
	if (!strcmp(upper, lower) || g_hash_table_contains(listed, path) || access(twin, F_OK) ||
	    access(path, F_OK))
		return NULL;
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
	for (const char *stored; listing && (stored = g_dir_read_name(listing));) {
		g_autofree char *entry = system_listed_name(stored);
		g_hash_table_add(listed, g_build_filename(folder, entry, NULL));
		if (!other && !g_ascii_strcasecmp(entry, name))
			other = g_steal_pointer(&entry);
	}
	return g_hash_table_contains(listed, path) ? NULL : g_steal_pointer(&other);
}

bool file_check_size(size_t size, GError **err)
{
	return size <= FILE_SIZE_LIMIT ||
	       error_refuse(err, "larger than the limit of %zu MiB", FILE_SIZE_LIMIT >> 20);
}

GBytes *file_read_fd(int fd, GError **err)
{
	struct stat status;
	size_t expected = fstat(fd, &status) ? 0 : (size_t)status.st_size;

	if (!file_check_size(expected, err))
		return NULL;
	g_autoptr(GString) content = g_string_sized_new(expected ? expected + 1 : 4095);
	for (;;) {
		size_t used = content->len;
		g_string_set_size(content, MAX(content->allocated_len - 1, used + 1));
		ssize_t got = read(fd, content->str + used, content->len - used);
		g_string_set_size(content, used + (size_t)MAX(got, 0));
		if (!got)
			return g_string_free_to_bytes(g_steal_pointer(&content));
		if (got < 0 && errno != EINTR) {
			error_errno(err, "cannot read");
			return NULL;
		}
		if (!file_check_size(content->len, err))
			return NULL;
	}
}

bool file_read(const char *path, GBytes **content, GError **err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	*content = NULL;
	if (fd < 0)
		return errno == ENOENT || errno == ENOTDIR ||
		       error_errno(err, "cannot open '%s'", path);
	*content = file_read_fd(fd, err);
	close(fd);
	return *content || error_in_file(err, path);
}

char *file_read_trimmed(const char *path)
{
	char *text = NULL;

	return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

gint64 file_written_at(const char *path)
{
	struct stat status;

	return stat(path, &status) ? 0 : system_written_at(&status);
}

bool file_make_parent(const char *path, GError **err)
{
	g_autofree char *folder = g_path_get_dirname(path);

	return !g_mkdir_with_parents(folder, 0777) ||
	       error_errno(err, "cannot create '%s'", folder);
}

static bool write_all(int fd, struct slice content)
{
	while (content.len) {
		ssize_t written = write(fd, content.ptr, content.len);
		if (written < 0 && errno != EINTR)
			return false;
		content = slice_cut(content, (size_t)MAX(written, 0), content.len);
	}
	return true;
}

int file_open_temporary(const char *path, int mode, char **temporary)
{
	g_autofree char *folder = g_path_get_dirname(path);

	*temporary = g_build_filename(folder, FILE_TEMPORARY_PREFIX "XXXXXX", NULL);
	int fd = g_mkstemp_full(*temporary, O_WRONLY | O_CLOEXEC, mode);
	if (fd >= 0)
		flock(fd, LOCK_EX);
	return fd;
}

void file_remove_idle(const char *temporary)
{
	int fd = open(temporary, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);

	if (fd < 0)
		return;
	if (!flock(fd, LOCK_SH | LOCK_NB))
		unlink(temporary);
	close(fd);
}

/* Makes a rename last. Not every file system can, and the file is in place either way. */
static void flush_folder_of(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	int fd = open(folder, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return;
	system_flush(fd);
	close(fd);
}

bool file_replace(const char *path, struct slice content, enum file_flags flags, GError **err)
{
	g_autofree char *temporary = NULL;
	int mode = flags & FILE_PRIVATE ? 0600 : flags & FILE_EXECUTABLE ? 0777 : 0666;
	struct stat old;
	bool exists = !stat(path, &old) && S_ISREG(old.st_mode), keep_mode = exists && mode == 0666;

	if (!exists && !file_make_parent(path, err))
		return false;
	int fd = file_open_temporary(path, mode, &temporary);
	if (fd < 0)
		return error_errno(err, "cannot write '%s'", path);
	bool written = write_all(fd, content) && (!keep_mode || !fchmod(fd, old.st_mode & 0777)) &&
		       (flags & FILE_SCRATCH || system_flush(fd));
	if (!close(fd) && written && !rename(temporary, path)) {
		if (!(flags & FILE_SCRATCH))
			flush_folder_of(path);
		return true;
	}
	error_errno(err, "cannot write '%s'", path);
	unlink(temporary);
	return false;
}

bool file_remove(const char *path, GError **err)
{
	return !unlink(path) || errno == ENOENT || error_errno(err, "cannot remove '%s'", path);
}

/* The file is one byte long while the lock is held, and stays so if its holder is killed. */
struct file_lock *file_lock_within(const char *path, gint64 patience, const char *refusal,
				   GError **err)
{
	gint64 deadline = g_get_monotonic_time() + patience;

	if (!file_make_parent(path, err))
		return NULL;
	g_autoptr(FileLock) lock = g_new0(struct file_lock, 1);
	lock->folder_fd = -1;
	lock->fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	while (lock->fd < 0 || flock(lock->fd, refusal ? LOCK_EX | LOCK_NB : LOCK_EX)) {
		if (errno != EWOULDBLOCK) {
			error_errno(err, "cannot lock '%s'", path);
			return NULL;
		}
		if (g_get_monotonic_time() >= deadline) {
			error_refuse(err, "%s", refusal);
			return NULL;
		}
		g_usleep(10 * G_TIME_SPAN_MILLISECOND);
	}
	lock->abandoned = lseek(lock->fd, 0, SEEK_END) > 0;
	lock->marked = !ftruncate(lock->fd, 1);
	return g_steal_pointer(&lock);
}

struct file_lock *file_lock(const char *path, GError **err)
{
	return file_lock_within(path, 0, NULL, err);
}

bool file_is_barred(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	int fd = g_mkdir_with_parents(folder, 0777)
			 ? -1
			 : open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);

	if (fd >= 0)
		close(fd);
	return fd < 0 && (errno == EROFS || errno == EACCES || errno == EPERM);
}

struct file_lock *file_lock_folder(struct file_lock *lock, const char *folder, GError **err)
{
	if (!lock) {
		lock = g_new0(struct file_lock, 1);
		lock->fd = -1;
	}
	lock->folder_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if ((lock->folder_fd >= 0 && !flock(lock->folder_fd, LOCK_EX)) || lock->fd >= 0)
		return lock;
	error_errno(err, "cannot lock '%s'", folder);
	file_unlock(lock);
	return NULL;
}

void file_unlock(struct file_lock *lock)
{
	if (lock->marked)
		lock->marked = ftruncate(lock->fd, 0) != 0;
	if (lock->folder_fd >= 0)
		close(lock->folder_fd);
	if (lock->fd >= 0)
		close(lock->fd);
	g_free(lock);
}
