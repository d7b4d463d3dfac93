/* An index beside the user's, for making a commit without locking or changing theirs. */
#pragma once

#include "git/repo.h"

/* The change to the environment that makes git use it. */
char *side_index_setting(const struct repo *repo);

/* Makes it hold the tree of `base`, with `paths` as the work tree has them or lacks them. */
bool side_index_fill(const struct repo *repo, const char *base, const GPtrArray *paths,
		     GError **err);
void side_index_remove(const struct repo *repo);

/* Stages exactly these paths. `env` is NULL for the user's index. */
bool index_stage(const struct repo *repo, const char *const *env, const GPtrArray *paths,
		 GError **err);
