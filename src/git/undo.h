/*
 * Undoing a merge or a rebase that was killed. `git merge --abort` cannot: git may have died
 * before it recorded the merge, or after it committed and before the hook settled it.
 * Each of these can itself be killed and run again, and does nothing if the user has moved on.
 */
#pragma once

#include "git/repo.h"

/* Its reflog holds every file as it was before it was put back. */
#define RESCUE_REF "refs/agentera/interrupted"

/* Takes HEAD back from the merge of `tip` into `before`. `*is_ours` is false if it must stay. */
bool undo_merge_commit(struct repo *repo, const char *before, const char *tip, bool *is_ours,
		       GError **err);
/* The files that differ from HEAD. */
GPtrArray *undo_list_changed(const struct repo *repo, GError **err);
/* Then ends that merge, and puts back those of them that it may have written. */
bool undo_merge_files(struct repo *repo, const GPtrArray *paths, GError **err);

/* The rebase of `tip`, begun in a clean work tree. `branch` is NULL for a detached HEAD. */
bool undo_rebase(struct repo *repo, const char *branch, const char *tip, GError **err);
