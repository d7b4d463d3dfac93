/* What only the git that has started a hook knows. */
#pragma once

#include "git/repo.h"

bool caller_is_amending(void);

/* The folder that it runs in, if that is not the top of `repo`; else NULL. */
char *caller_other_folder(const struct repo *repo);

/* Whether it was itself started by a git. */
bool caller_is_nested(void);
