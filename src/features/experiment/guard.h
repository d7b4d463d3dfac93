/* The files that make up an evaluator. A try that changed them would be marking its own work. */
#pragma once

#include "git/repo.h"

/* Adds to `guarded` each file of the work tree that `command`, run in `folder`, names. */
void guard_named_files(const struct repo *repo, const char *command, const char *folder,
		       GPtrArray *guarded);

/* Whether `path` is one of them, or lies below one. */
bool guard_covers(const GPtrArray *guarded, const char *path);
