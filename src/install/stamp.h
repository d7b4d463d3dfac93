/* Empty files in the git dir whose age tells a hook's shell, as it would make, what is done. */
#pragma once

#include "git/repo.h"

/* The index has passed pre-commit. */
#define CHECKED_STAMP "agentera/checked"
/* Our hooks have been fitted to what lefthook has installed. */
#define LEFTHOOK_STAMP "agentera/lefthook"

/* A failure only means that the work is done again. */
void stamp_touch(const struct repo *repo, const char *stamp);
bool stamp_is_newer(const struct repo *repo, const char *stamp, const char *path);
