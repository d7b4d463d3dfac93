/* Installing our hooks in a project's settings for a runtime, our section in AGENTS.md, and our
 * skill. */
#pragma once

#include "features/agent/runtime.h"
#include "git/repo.h"

enum agent_setup {
	AGENT_ABSENT,
	AGENT_INSTALLED,
	AGENT_PARTIAL,    /* some hooks, or the section of AGENTS.md, are missing */
	AGENT_STALE,      /* they are not what this version would write */
	AGENT_UNREADABLE, /* the settings mention us, and do not parse */
};

/*
 * Starts no process. For the last three, it sets `problem` (which may be NULL) to what is wrong,
 * with the cure as its hint.
 */
enum agent_setup agent_setup_inspect(struct repo *repo, const struct runtime *runtime,
				     GError **problem);

/* False if the user has the runtime, and a step that no commit can take for them is missing. */
bool agent_setup_check_user(struct repo *repo, const struct runtime *runtime, GError **problem);

/*
 * Installs or removes the hooks of the `chosen` runtimes, and returns the paths that changed.
 * None does unless all can. The section of AGENTS.md goes with the last runtime.
 */
GPtrArray *agent_setup_change(struct repo *repo, const GPtrArray *chosen, bool install,
			      GError **err);
