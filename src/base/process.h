/*
 * Child processes, started without a shell. Starting one is the dearest thing that a hook does,
 * so start those that are needed together and collect them afterwards.
 */
#pragma once

#include "base/error.h"
#include "base/slice.h"

struct process_options {
	const char *folder;     /* where it runs; NULL for here */
	const char *const *env; /* "NAME=value" to set, "NAME" to unset; ends with NULL */
	bool attached;          /* it uses our stdin, stdout and stderr */
	bool own_session;       /* it leads a process group, reads nothing, and uses our stderr */
};

typedef struct process {
	GPid pid;
	int input, output, errors; /* our ends of its pipes; -1 once closed */
	GString *out, *err;        /* what process_finish() collected */
	int status;                /* its exit code, or 128 plus a signal */
} Process;

struct process *process_start(const char *const *argv, const struct process_options *options,
			      GError **err);
/* Feeds it `input`, collects its output and waits. Returns its status. */
int process_finish(struct process *process, struct slice input);
/* Closes the pipes of one that was never finished, and does not wait for it. */
void process_free(struct process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

/* Collects what it writes within `ms`, which may be -1 for no limit. False if nothing came. */
bool process_poll(struct process *process, int ms);

/* For a child that answers each request at once. Both return false when it has gone. */
bool process_send(struct process *process, struct slice request);
bool process_receive(struct process *process, size_t len, GString *into);
/* The next line, without its newline; NULL when the child has gone. */
char *process_receive_line(struct process *process);
