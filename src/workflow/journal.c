#include "workflow/journal.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "git/locks.h"

#define TURN "agentera/turn.flock"
#define RECORD "agentera/journal"
/* Our children inherit the lock on this one, so it is held until the last of them has gone. */
#define WITNESS "agentera/children.flock"

#define ORPHAN_WAIT (60 * G_TIME_SPAN_SECOND)

static bool await_orphans(const struct repo *repo, GError **err)
{
	g_autofree char *path = repo_git_path(repo, WITNESS);
	gint64 deadline = g_get_monotonic_time() + ORPHAN_WAIT;
	int fd = open(path, O_RDWR | O_CLOEXEC);
	bool gone;

	if (fd < 0)
		return true;
	while (!(gone = !flock(fd, LOCK_EX | LOCK_NB)) && g_get_monotonic_time() < deadline)
		g_usleep(10 * G_TIME_SPAN_MILLISECOND);
	close(fd);
	if (gone)
		return file_remove(path, err);
	error_refuse(err, "a process that an interrupted run started is still at work");
	return error_hint(err, "try again when it has ended; if it is a daemon, remove '%s'", path);
}

static bool read_record(struct journal *journal, GError **err)
{
	g_autofree char *path = repo_git_path(journal->repo, RECORD);
	g_autoptr(GBytes) record = NULL;
	GStatBuf status;

	if (g_stat(path, &status))
		return true;
	if (!file_read(path, &record, err))
		return false;
	journal->left = g_ptr_array_new_with_free_func(g_free);
	struct slice rest = slice_of_bytes(record);
	for (const char *field; (field = git_next_field(&rest));)
		g_ptr_array_add(journal->left, g_strdup(field));
	journal->left_at = status.st_mtime * G_TIME_SPAN_SECOND;
	locks_clear_stale(journal->repo, journal->left_at);
	if (journal->left->len < 2)
		g_clear_pointer(&journal->left, g_ptr_array_unref);
	return true;
}

static bool post_witness(struct journal *journal, GError **err)
{
	g_autofree char *path = repo_git_path(journal->repo, WITNESS);

	journal->witness = open(path, O_RDWR | O_CREAT, 0666);
	return (journal->witness >= 0 && !flock(journal->witness, LOCK_EX)) ||
	       error_errno(err, "cannot lock '%s'", path);
}

struct journal *journal_open(struct repo *repo, GError **err)
{
	g_autoptr(Journal) journal = g_new(struct journal, 1);
	g_autofree char *path = repo_git_path(repo, TURN);

	*journal = (struct journal){ .repo = repo, .turn = file_lock(path, err), .witness = -1 };
	if (!journal->turn || !await_orphans(repo, err) || !read_record(journal, err))
		return NULL;
	/* Whoever had the turn before may have moved anything. */
	repo_forget(repo);
	return g_steal_pointer(&journal);
}

void journal_close(struct journal *journal)
{
	if (journal->witness >= 0) {
		g_autofree char *path = repo_git_path(journal->repo, WITNESS);
		file_remove(path, NULL);
		close(journal->witness);
	}
	g_clear_pointer(&journal->turn, file_unlock);
	g_clear_pointer(&journal->left, g_ptr_array_unref);
	g_free(journal);
}

bool journal_write(struct journal *journal, const char *const *fields, GError **err)
{
	g_autofree char *path = repo_git_path(journal->repo, RECORD);
	g_autoptr(GString) record = g_string_new(NULL);

	for (; *fields; fields++)
		git_add_field(record, *fields);
	return (journal->witness >= 0 || post_witness(journal, err)) &&
	       file_replace(path, slice_of_string(record), FILE_SCRATCH, err);
}

bool journal_clear(struct journal *journal, GError **err)
{
	g_autofree char *path = repo_git_path(journal->repo, RECORD);

	g_clear_pointer(&journal->left, g_ptr_array_unref);
	return file_remove(path, err);
}
