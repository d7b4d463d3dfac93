/* One call from a runtime, from its payload to its answer. */
#pragma once

#include "check/check.h"
#include "features/agent/runtime.h"

/*
 * The object to print, which is empty if there is nothing to say. A failure of ours must not stop
 * the agent, so there is a reply even when `err` is set.
 */
cJSON *agent_hook(const struct runtime *named, enum agent_event event, struct slice input,
		  const struct checker *const *checkers, GError **err);
