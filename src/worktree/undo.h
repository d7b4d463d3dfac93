/*
 * Undoing a merge or a rebase that was killed. `git merge --abort` cannot: git may have died
 * before it recorded the merge, or after it committed and before the hook settled references.
 * Each of these can itself be killed and run again, and does nothing if the user has moved on.
 */
#pragma once

#include "git/repo.h"

/* Its reflog holds every file as it was before it was put back. */
#define RESCUE_REF "refs/agentera/interrupted"

/* The merge of `tip` into `before`. `spared` are the paths that had changes of the user's. */
bool rewind_merge(struct repo *repo, const char *before, const char *tip, GHashTable *spared,
		  GError **err);
/* The rebase of `tip`, begun in a clean work tree. `branch` is NULL for a detached HEAD. */
bool rewind_rebase(struct repo *repo, const char *branch, const char *tip, GError **err);
