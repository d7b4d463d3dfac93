/* What only the git that has started a hook or the driver knows. */
#pragma once

#include "git/repo.h"

/* The NUL-ended arguments of the nearest git that runs one of `commands`, and which; or NULL. */
GBytes *caller_arguments(const char *const *commands, const char **command);
/* Whether it is `git <command>`, or runs under that. */
bool caller_is(const char *command);
bool caller_is_amending(void);
bool caller_picks_without_commit(void);
/* The files that `git apply` was given; none if it reads its standard input. */
GPtrArray *caller_patches(const struct repo *repo);

/* The folder that it runs in, if that is not the top of `repo`; else NULL. */
char *caller_other_folder(const struct repo *repo);

/* Whether it was itself started by a git. */
bool caller_is_nested(void);
