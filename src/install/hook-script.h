/*
 * The shell that git runs for each of our hooks. A shell starts faster than we do, so it turns
 * back at once wherever its builtins can tell that there is nothing to do.
 */
#pragma once

#include "git/gitconfig.h"

/* In the git dir: there is a commit for post-commit to settle. */
#define PENDING_FILE "agentera/pending"
/* In the common dir: lefthook writes it whenever it installs. */
#define LEFTHOOK_CHECKSUM "info/lefthook.checksum"

/* Ends the name of a user's hook that has made way for ours. */
#define OWN_SUFFIX ".own"
/* In the common dir. */
#define RELAY_FOLDER "agentera/relay"

struct setup {
	struct repo *repo;   /* NULL for every clone on the machine */
	const char *program; /* the absolute path of git-agentera */
};

/* Shell that sets $agentera to the program, even on a bare PATH or after it has moved. */
char *setup_locator(const struct setup *setup);

struct hook {
	const char *name;
	const char *guard; /* shell that succeeds if there is work; NULL if there may always be */
	const char *job; /* a shell word for what `git agentera hook` is to do; NULL for the name */
	unsigned arguments; /* those that git always gives */
	bool reads_input;
	bool vetoes; /* else it must not fail: --no-verify does not get past it */
	bool used_by_lfs;
};

/* Ends with a NULL name. */
extern const struct hook our_hooks[];
/* A bare repository has this one instead. */
extern const struct hook server_hook;
/* NULL if it is not one of ours. */
const struct hook *hook_named(const char *name);

/* One line, to which git appends the arguments. */
char *hook_command(const struct setup *setup, const struct hook *hook);

enum hook_home { IN_HOOKS_FOLDER, IN_RELAY_FOLDER };

/*
 * Writes the hook `name`, which need not be one of ours, to `path`. It also runs the user's hook
 * of that name and git-lfs, whose place it has taken.
 */
bool hook_write(const struct setup *setup, const char *name, enum hook_home home, const char *path,
		GError **err);

enum hook_owner {
	OWNER_NONE,
	OWNER_US, /* and nobody has added to it */
	OWNER_LFS,
	OWNER_PRE_COMMIT,
	OWNER_LEFTHOOK,
	OWNER_USER,
};

enum hook_owner hook_owner(const char *path);

/* Our hooks in `folder`, but for those whose file names are in `kept`, which may be NULL. */
bool hooks_remove_from(const char *folder, const GPtrArray *kept, GError **err);
