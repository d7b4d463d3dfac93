/*
 * Where each recent session in this work tree left off. They are kept in the git dir, because a
 * tracked file that changes after every turn would make every branch conflict.
 */
#pragma once

#include "features/agent/payload.h"
#include "features/agent/runtime.h"
#include "git/repo.h"

/* Replaces the session's earlier one. */
bool bookmark_leave(struct repo *repo, const struct runtime *runtime, const struct payload *payload,
		    GError **err);

/*
 * An array, newest first, of { timestamp, runtime, session, branch?, artifacts, others,
 * summary }. Empty if there are none, or if they cannot be read.
 */
cJSON *bookmarks_load(const struct repo *repo);
