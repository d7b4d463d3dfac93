/* The commit hook's ratchet, run on an agent's write while it is still easy to take back. */
#pragma once

#include "check/check.h"
#include "features/agent/payload.h"
#include "features/agent/runtime.h"

struct hook_call {
	const struct runtime *runtime;
	enum agent_event event;
	const struct payload *payload;
	const struct checker *const *checkers;
};

/*
 * Before a write, it judges the files as they would be. After one it judges what is on disk,
 * which covers whatever could not be rebuilt. It adds the learnings that apply.
 * Other files than ours start no process.
 */
bool guard_check(const struct hook_call *call, struct answer *answer, GError **err);

/* The repository whose work tree holds `folder`, found without a process; or NULL. */
struct repo *guard_find_repo(const char *folder);
