/*
 * The shell that git runs for each of our hooks. A shell starts faster than we do, so it turns
 * back at once wherever its builtins can tell that there is nothing to do.
 */
#pragma once

#include "install/setup.h"

/*
 * In the git dir: a hard link to the MERGE_HEAD of a merge in which no entry moves. The shell of
 * post-merge compares the two, and so need not start us.
 */
#define CALM_FILE "agentera/calm"

/* In the git dir: there is a commit for post-commit to settle. */
#define PENDING_FILE "agentera/pending"

struct hook {
	const char *name;
	const char *guard; /* shell that succeeds if there is work; NULL if there may always be */
	const char *job; /* a shell word for what `git agentera hook` is to do; NULL for the name */
	bool reads_input;
};

/* Ends with a NULL name. */
extern const struct hook our_hooks[];

/* One line, to which git appends the arguments. */
char *hook_command(const struct setup *setup, const struct hook *hook);

/*
 * A hook file. If `own_folder`, a shell word, is given, it also runs the user's hook from there,
 * under its own name. `name` then need not be one of ours.
 */
char *hook_script(const struct setup *setup, const char *name, const char *own_folder);

/* Whether hook_script() wrote that file, and nobody has added to it. */
bool hook_is_ours(const char *path);
