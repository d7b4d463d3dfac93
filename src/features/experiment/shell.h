/* A command of the user's, run by the shell in a process group that can be ended as a whole. */
#pragma once

#include "git/repo.h"

struct shell_job {
	const char *command;
	const char *folder;     /* below the top of the work tree */
	unsigned seconds;       /* 0 for no limit */
	const char *const *env; /* "NAME=value"; ends with NULL; may be NULL */
};

/*
 * Returns how it failed, as in "exited with 2", or NULL. `*last_line` is the last of its output
 * that is not blank. It reads nothing, and shares our stderr. Whatever it leaves in its group is
 * killed.
 */
char *shell_run(const struct repo *repo, const struct shell_job *job, char **last_line);

/* The signal that told us to stop while a command ran, or 0. The command has been ended. */
int shell_interruption(void);
