#include "git/turn.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

#include "git/locks.h"

#define TURN "agentera/turn.flock"
#define RECORD "agentera/journal"
/* Our children inherit the lock on this one, so it is held until the last of them has gone. */
#define WITNESS "agentera/children.flock"

/* Tells our children who has the turn, as "PID GIT-DIR". */
#define HOLDER "AGENTERA_TURN"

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

static bool read_record(struct turn *turn, GError **err)
{
	g_autofree char *path = repo_git_path(turn->repo, RECORD);
	g_autoptr(GBytes) record = NULL;
	GStatBuf status;

	if (g_stat(path, &status))
		return true;
	if (!file_read(path, &record, err))
		return false;
	turn->left = g_ptr_array_new_with_free_func(g_free);
	struct slice rest = slice_of_bytes(record);
	for (const char *field; (field = git_next_field(&rest));)
		g_ptr_array_add(turn->left, g_strdup(field));
	turn->left_at = status.st_mtime * G_TIME_SPAN_SECOND;
	if (turn->left->len < 2)
		g_clear_pointer(&turn->left, g_ptr_array_unref);
	return locks_recover(turn->repo, turn->left_at, err);
}

static bool post_witness(struct turn *turn, GError **err)
{
	g_autofree char *path = repo_git_path(turn->repo, WITNESS);

	turn->witness = open(path, O_RDWR | O_CREAT, 0666);
	return (turn->witness >= 0 && !flock(turn->witness, LOCK_EX)) ||
	       error_errno(err, "cannot lock '%s'", path);
}

/* A hook that waited for the command which runs it would wait for ever. */
static bool refuse_reentry(const struct repo *repo, GError **err)
{
	const char *holder = g_getenv(HOLDER);
	char *git_dir;
	long pid = holder ? strtol(holder, &git_dir, 10) : 0;

	if (pid > 0 && *git_dir && !strcmp(git_dir + 1, repo->git_dir) && !kill((pid_t)pid, 0))
		return error_refuse(err, "this cannot run in a hook of a checkpoint or a landing");
	return true;
}

struct turn *turn_take(struct repo *repo, GError **err)
{
	g_autofree char *path = repo_git_path(repo, TURN);
	g_autofree char *holder = g_strdup_printf("%ld %s", (long)getpid(), repo->git_dir);

	if (!refuse_reentry(repo, err))
		return NULL;
	g_autoptr(Turn) turn = g_new(struct turn, 1);
	*turn = (struct turn){ .repo = repo, .lock = file_lock(path, err), .witness = -1 };
	if (!turn->lock || !await_orphans(repo, err) || !read_record(turn, err))
		return NULL;
	g_setenv(HOLDER, holder, TRUE);
	/* Whoever had the turn before may have moved anything. */
	repo_forget(repo);
	return g_steal_pointer(&turn);
}

void turn_end(struct turn *turn)
{
	if (turn->witness >= 0) {
		g_autofree char *path = repo_git_path(turn->repo, WITNESS);
		file_remove(path, NULL);
		close(turn->witness);
	}
	g_unsetenv(HOLDER);
	g_clear_pointer(&turn->lock, file_unlock);
	g_clear_pointer(&turn->left, g_ptr_array_unref);
	g_free(turn);
}

bool turn_record(struct turn *turn, const char *const *fields, GError **err)
{
	g_autofree char *path = repo_git_path(turn->repo, RECORD);
	g_autoptr(GString) record = g_string_new(NULL);

	for (; *fields; fields++)
		git_add_field(record, *fields);
	return (turn->witness >= 0 || post_witness(turn, err)) &&
	       file_replace(path, slice_of_string(record), 0, err);
}

bool turn_clear(struct turn *turn, GError **err)
{
	g_autofree char *path = repo_git_path(turn->repo, RECORD);

	g_clear_pointer(&turn->left, g_ptr_array_unref);
	return file_remove(path, err);
}
