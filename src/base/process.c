#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void close_end(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static char **environment_with(const char *const *changes)
{
	char **env = g_get_environ();

	for (; changes && *changes; changes++) {
		g_auto(GStrv) parts = g_strsplit(*changes, "=", 2);
		env = parts[1] ? g_environ_setenv(env, parts[0], parts[1], TRUE)
			       : g_environ_unsetenv(env, parts[0]);
	}
	return env;
}

/* g_spawn forks twice and closes every descriptor, which doubles the cost of a start. */
static int spawn(GPid *pid, const char *const *argv, const struct process_options *options,
		 const int child_ends[3])
{
	g_auto(GStrv) env = environment_with(options->env);
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t restored;

	posix_spawn_file_actions_init(&actions);
	for (int fd = 0; fd < 3 && child_ends[fd] >= 0; fd++)
		posix_spawn_file_actions_adddup2(&actions, child_ends[fd], fd);
	if (options->own_session)
		posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	if (options->folder)
		posix_spawn_file_actions_addchdir_np(&actions, options->folder);
	sigemptyset(&restored);
	sigaddset(&restored, SIGPIPE);
	/* Git goes on ignoring it, so that it reports a full disk and leaves no lock behind. */
	if (options->own_session)
		sigaddset(&restored, SIGXFSZ);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &restored);
	posix_spawnattr_setflags(&attributes,
				 POSIX_SPAWN_SETSIGDEF |
					 (options->own_session ? POSIX_SPAWN_SETSID : 0));
	int failure = posix_spawnp(pid, argv[0], &actions, &attributes, (char *const *)argv, env);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

struct process *process_start(const char *const *argv, const struct process_options *options,
			      GError **err)
{
	g_autoptr(Process) process = g_new(struct process, 1);
	int *our_ends[] = { &process->input, &process->output, &process->errors };
	int child_ends[] = { -1, -1, -1 };
	int pipes = options->attached ? 0 : options->own_session ? 2 : 3;
	bool ok = true;

	*process = (struct process){ 0, -1, -1, -1, g_string_new(NULL), g_string_new(NULL), -1 };
	for (int fd = 0; ok && fd < pipes; fd++) {
		int ends[2];
		ok = g_unix_open_pipe(ends, FD_CLOEXEC, err);
		if (ok) {
			*our_ends[fd] = ends[fd == STDIN_FILENO];
			child_ends[fd] = ends[fd != STDIN_FILENO];
		}
	}
	if (ok && pipes)
		ok = g_unix_set_fd_nonblocking(process->input, TRUE, err);
	if (ok) {
		errno = spawn(&process->pid, argv, options, child_ends);
		ok = !errno || error_errno(err, "cannot run '%s'", argv[0]);
	}
	for (int fd = 0; fd < 3; fd++)
		close_end(&child_ends[fd]);
	return ok ? g_steal_pointer(&process) : NULL;
}

static void collect(int *fd, GString *into)
{
	char buffer[1 << 16];
	ssize_t got = read(*fd, buffer, sizeof(buffer));

	if (got > 0)
		g_string_append_len(into, buffer, got);
	else if (!got || errno != EINTR)
		close_end(fd);
}

/* Waits until something moves. A child that fills one pipe must not block us on another. */
static bool exchange(struct process *process, struct slice *input, int ms)
{
	struct pollfd fds[] = { { input->len ? process->input : -1, POLLOUT, 0 },
				{ process->output, POLLIN, 0 },
				{ process->errors, POLLIN, 0 } };

	if (poll(fds, G_N_ELEMENTS(fds), ms) <= 0)
		return false;
	if (fds[0].revents) {
		ssize_t written = write(process->input, input->ptr, input->len);
		if (written >= 0)
			*input = slice_cut(*input, (size_t)written, input->len);
		else if (errno != EINTR && errno != EAGAIN)
			close_end(&process->input);
	}
	if (fds[1].revents)
		collect(&process->output, process->out);
	if (fds[2].revents)
		collect(&process->errors, process->err);
	return true;
}

bool process_poll(struct process *process, int ms)
{
	return exchange(process, &(struct slice){ 0 }, ms);
}

bool process_send(struct process *process, struct slice request)
{
	while (request.len && process->input >= 0)
		exchange(process, &request, -1);
	return !request.len;
}

static bool await_output(struct process *process)
{
	if (process->output < 0)
		return false;
	process_poll(process, -1);
	return true;
}

bool process_receive(struct process *process, size_t len, GString *into)
{
	do {
		size_t taken = MIN(len, process->out->len);
		g_string_append_len(into, process->out->str, (gssize)taken);
		g_string_erase(process->out, 0, (gssize)taken);
		len -= taken;
	} while (len && await_output(process));
	return !len;
}

char *process_receive_line(struct process *process)
{
	const char *newline;

	while (!(newline = memchr(process->out->str, '\n', process->out->len)))
		if (!await_output(process))
			return NULL;
	gssize len = newline - process->out->str;
	char *line = g_strndup(process->out->str, (gsize)len);
	g_string_erase(process->out, 0, len + 1);
	return line;
}

int process_finish(struct process *process, struct slice input)
{
	int status = 0;

	if (process->status >= 0)
		return process->status;
	process_send(process, input);
	close_end(&process->input);
	while (process->output >= 0 || process->errors >= 0)
		process_poll(process, -1);
	while (waitpid(process->pid, &status, 0) < 0)
		if (errno != EINTR)
			return process->status = 128;
	return process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void process_free(struct process *process)
{
	close_end(&process->input);
	close_end(&process->output);
	close_end(&process->errors);
	g_string_free(process->out, TRUE);
	g_string_free(process->err, TRUE);
	g_free(process);
}
