#include "git/turn.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "git/journal.h"
#include "git/locks.h"
#include "git/worktree.h"

#define TURN "agentera/turn.flock"
#define JOURNAL "agentera/journal"
/* Our children inherit the lock on this one, so it is held until the last of them has gone. */
#define WITNESS "agentera/children.flock"

/* Tells our children who has the turn, as "PID GIT-DIR". */
#define HOLDER "AGENTERA_TURN"

#define ORPHAN_WAIT (60 * G_TIME_SPAN_SECOND)

static bool await_orphans(struct turn *turn, GError **err)
{
	g_autofree char *path = repo_git_path(turn->repo, WITNESS);
	g_autofree char *refusal =
		g_strdup_printf("a process that an interrupted run started is still at work\n"
				"hint: try again when it has ended; if it is a daemon, remove '%s'",
				path);

	turn->witness = file_lock_within(path, ORPHAN_WAIT, refusal, err);
	if (turn->witness)
		fcntl(turn->witness->fd, F_SETFD, 0);
	return turn->witness;
}

static bool read_journal(struct turn *turn, GError **err)
{
	g_autofree char *path = repo_git_path(turn->repo, JOURNAL);
	GBytes *record;

	if (!journal_read(turn->repo, JOURNAL, &record, err))
		return false;
	if (!(turn->left = git_fields(record)))
		return true;
	turn->left_at = file_written_at(path);
	if (turn->left->len < 2)
		g_clear_pointer(&turn->left, g_ptr_array_unref);
	return locks_recover(turn->repo, turn->left_at, err);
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
	if (git_dir_is_read_only(repo)) {
		error_refuse(err,
			     "this commits, and so needs to write to '%s', which is read-only here",
			     repo->common_dir);
		error_hint(err, "what you have recorded is safe in the work tree; "
				"run this outside the sandbox, or ask the user to");
		return NULL;
	}
	g_autoptr(Turn) turn = g_new(struct turn, 1);
	*turn = (struct turn){ .repo = repo, .lock = file_lock(path, err) };
	if (!turn->lock || !await_orphans(turn, err) || !read_journal(turn, err))
		return NULL;
	g_setenv(HOLDER, holder, TRUE);
	/* Whoever had the turn before may have moved anything. */
	repo_forget(repo);
	return g_steal_pointer(&turn);
}

void turn_end(struct turn *turn)
{
	if (turn->witness) {
		g_autofree char *path = repo_git_path(turn->repo, WITNESS);
		file_remove(path, NULL);
		file_unlock(turn->witness);
	}
	g_unsetenv(HOLDER);
	g_clear_pointer(&turn->lock, file_unlock);
	g_clear_pointer(&turn->left, g_ptr_array_unref);
	g_free(turn);
}

bool turn_record(struct turn *turn, const char *const *fields, GError **err)
{
	g_autoptr(GString) record = g_string_new(NULL);

	for (; *fields; fields++)
		git_add_field(record, *fields);
	return journal_write(turn->repo, JOURNAL, slice_of_string(record), err);
}

bool turn_clear(struct turn *turn, GError **err)
{
	g_clear_pointer(&turn->left, g_ptr_array_unref);
	return journal_clear(turn->repo, JOURNAL, err);
}
