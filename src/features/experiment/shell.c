#include "features/experiment/shell.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

#define TAIL_BYTES (1 << 20)
#define GRACE_SECONDS 2
#define LONGEST_NAP_MS 50

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
static volatile sig_atomic_t interruption;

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

/* Waits up to `ms` for output. Says whether there was any. */
static bool collect(struct process *child, int ms)
{
	bool came = process_poll(child, ms);

	if (child->out->len > 2 * TAIL_BYTES)
		g_string_erase(child->out, 0, (gssize)(child->out->len - TAIL_BYTES));
	return came;
}

/* It stays unreaped, so that its id still names its group. */
static bool has_exited(const struct process *child)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

/* The end of its output is no sign: what it started may hold the pipe for longer. */
static bool await_exit(struct process *child, unsigned seconds, bool heed_signals)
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
static char *see_through(struct process *child, unsigned seconds)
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

char *shell_run(const struct repo *repo, const struct shell_job *job, char **last_line)
{
	struct sigaction former[G_N_ELEMENTS(stop_signals)];
	g_autofree char *folder = g_build_filename(repo->top, job->folder, NULL);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(GError) err = NULL;

	/* Its git must find the work tree that it runs in, not the one that we were started in. */
	for_each_ptr(const char, setting, repo->env)
		if (!strchr(setting, '='))
			g_strv_builder_add(builder, setting);
	if (job->env)
		g_strv_builder_addv(builder, (const char **)job->env);
	g_auto(GStrv) env = g_strv_builder_end(builder);
	struct process_options options = { folder, (const char *const *)env, .own_session = true };

	catch_signals(former);
	g_autoptr(Process) child =
		process_start(ARGS("/bin/sh", "-c", job->command), &options, &err);
	char *failure =
		child ? see_through(child, job->seconds)
		      : g_strdup_printf("could not start in '%s': %s", folder, err->message);
	for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
		sigaction(stop_signals[i], &former[i], NULL);
	*last_line = child ? last_line_of(child->out) : g_strdup("");
	return failure;
}
