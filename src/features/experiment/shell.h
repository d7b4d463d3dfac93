/* A command of the user's, run by the shell in a process group that can be ended as a whole. */
#pragma once

#include "git/repo.h"

struct shell_job {
	const char *command;
	const char *folder;     /* below the top of the work tree */
	unsigned seconds;       /* 0 for no limit */
	const char *const *env; /* names and values in turn; ends with NULL; may be NULL */
};

struct shell_result {
	char *last_line; /* of its output that is not blank; empty if there is none */
	char *failure;   /* as in "exited with 2"; NULL if it succeeded */
};

/* It reads nothing, and shares our stderr. Whatever it leaves running in its group is killed. */
struct shell_result shell_run(const struct repo *repo, const struct shell_job *job);
void shell_result_clear(struct shell_result *result);
typedef struct shell_result ShellResult;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShellResult, shell_result_clear)

/* The signal that told us to stop while a command ran, or 0. The command has been ended. */
int shell_interruption(void);
