#include "features/experiment/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define TAIL_BYTES (1 << 20)
#define GRACE_SECONDS 2
#define LONGEST_NAP_MS 50

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
static volatile sig_atomic_t interruption;

struct child {
	GPid pid;
	int output; /* -1 once it has ended */
	GString *tail;
};

int shell_interruption(void)
{
	return interruption;
}

static void note_signal(int number)
{
	interruption = number;
}

/* The terminal's signals do not reach the group, so they must not simply end us. */
static void catch_signals(struct sigaction *former)
{
	for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
		sigaction(stop_signals[i], NULL, &former[i]);
		if (former[i].sa_handler != SIG_IGN)
			sigaction(stop_signals[i], &(struct sigaction){ .sa_handler = note_signal },
				  NULL);
	}
}

static void restore_signals(const struct sigaction *former)
{
	for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
		sigaction(stop_signals[i], &former[i], NULL);
}

static void enter_own_group(void *unused G_GNUC_UNUSED)
{
	setsid();
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
}

static bool spawn(const struct repo *repo, const struct shell_job *job, struct child *child,
		  GError **err)
{
	g_autofree char *folder = g_build_filename(repo->top, job->folder, NULL);
	g_auto(GStrv) env = g_get_environ();

	/* Its git must find the work tree that it runs in, not the one that we were started in. */
	for_each_ptr(const char, setting, repo->env)
		if (!strchr(setting, '='))
			env = g_environ_unsetenv(env, setting);
	for (const char *const *pair = job->env; pair && *pair; pair += 2)
		env = g_environ_setenv(env, pair[0], pair[1], TRUE);
	return g_spawn_async_with_pipes(folder, (char **)ARGS("/bin/sh", "-c", job->command), env,
					G_SPAWN_DO_NOT_REAP_CHILD, enter_own_group, NULL,
					&child->pid, NULL, &child->output, NULL, err);
}

/* Waits up to `ms` for output. Says whether there was any. */
static bool collect(struct child *child, int ms)
{
	char buffer[1 << 16];

	if (poll(&(struct pollfd){ child->output, POLLIN, 0 }, 1, ms) <= 0)
		return false;
	ssize_t got = read(child->output, buffer, sizeof(buffer));
	if (got > 0)
		g_string_append_len(child->tail, buffer, got);
	else if (!got || errno != EINTR)
		close(g_steal_fd(&child->output));
	if (child->tail->len > 2 * TAIL_BYTES)
		g_string_erase(child->tail, 0, (gssize)(child->tail->len - TAIL_BYTES));
	return got > 0;
}

/* It stays unreaped, so that its id still names its group. */
static bool has_exited(const struct child *child)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

/* The end of its output is no sign: what it started may hold the pipe for longer. */
static bool await_exit(struct child *child, unsigned seconds, bool heed_signals)
{
	gint64 deadline = g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;

	for (int nap = 1; !has_exited(child); nap = MIN(nap + 1, LONGEST_NAP_MS)) {
		if ((heed_signals && interruption) ||
		    (seconds && g_get_monotonic_time() > deadline))
			return false;
		bool was_open = child->output >= 0;
		collect(child, nap);
		if (was_open && child->output < 0)
			nap = 0;
	}
	return true;
}

/* Returns how it failed, or NULL. */
static char *see_through(struct child *child, unsigned seconds)
{
	bool in_time = await_exit(child, seconds, true);
	int status = 0;

	if (!in_time) {
		kill(-child->pid, SIGTERM);
		await_exit(child, GRACE_SECONDS, false);
	}
	kill(-child->pid, SIGKILL);
	/* A pipe holds no more than this, and a daemon that left the group may write for ever. */
	for (int reads = 16; reads && collect(child, 0); reads--)
		;
	while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
		;
	if (child->output >= 0)
		close(child->output);
	if (!in_time)
		return interruption ? g_strdup("was interrupted")
				    : g_strdup_printf("ran past the limit of %u s", seconds);
	if (WIFSIGNALED(status))
		return g_strdup_printf("was killed by signal %d", WTERMSIG(status));
	return WEXITSTATUS(status) ? g_strdup_printf("exited with %d", WEXITSTATUS(status)) : NULL;
}

static char *last_line_of(const GString *output)
{
	struct slice rest = slice_of_string(output), last = slice_of("");

	for (struct slice line; slice_next_line(&rest, &line);)
		if (slice_trim(line).len)
			last = slice_trim(line);
	return g_utf8_make_valid(last.ptr, (gssize)last.len);
}

struct shell_result shell_run(const struct repo *repo, const struct shell_job *job)
{
	struct sigaction former[G_N_ELEMENTS(stop_signals)];
	g_autoptr(GString) tail = g_string_new(NULL);
	struct child child = { .tail = tail };
	g_autoptr(GError) err = NULL;

	catch_signals(former);
	char *failure = spawn(repo, job, &child, &err)
				? see_through(&child, job->seconds)
				: g_strconcat("could not start: ", err->message, NULL);
	restore_signals(former);
	return (struct shell_result){ last_line_of(tail), failure };
}

void shell_result_clear(struct shell_result *result)
{
	g_clear_pointer(&result->last_line, g_free);
	g_clear_pointer(&result->failure, g_free);
}
