/* The one table of agent runtimes: where each keeps its hooks, and how it wants an answer. */
#pragma once

#include "base/json.h"

enum agent_event {
	AGENT_START,
	AGENT_PRE_WRITE,
	AGENT_POST_WRITE,
	AGENT_STOP,
	AGENT_SUBAGENT_START,
	AGENT_POST_SHELL,
	AGENT_PRE_WORKTREE,
	AGENT_EVENTS,
};

extern const char *const agent_event_names[AGENT_EVENTS];

struct runtime {
	const char *name;        /* "claude", on the command line */
	const char *title;       /* "Claude Code" */
	const char *config_path; /* in the work tree */
	/* Untracked settings that it reads too, and alone if started in a subfolder; or NULL. */
	const char *personal_path;
	const char *skill_path;
	const char *next_step; /* what the user must do before the hooks run, or NULL */

	/* Its settings. One with no `command_key` has none, and loads a plugin instead. */
	const char *events[AGENT_EVENTS]; /* NULL for one that it lacks */
	const char *write_tools, *shell_tools;
	const char *command_key, *timeout_key;
	const char *guard; /* shell that stands before each command; or NULL */
	bool versioned;    /* the file says "version": 1 */
	bool grouped;      /* a matcher heads a list of handlers */

	/* It also runs the hooks of `borrows_from`, with a payload that has the key `telltale`. */
	const char *borrows_from, *telltale;

	/* Its answers. */
	const char *wrapper_key, *context_key, *decision_key, *reason_keys[2];
	bool needs_consent;      /* with `failClosed`, it takes silence for a refusal */
	bool advises_afterwards; /* text that comes with consent does not reach the model */
};

/* Ends with a NULL name. */
extern const struct runtime runtimes[];

const struct runtime *runtime_named(const char *name);
/* Who has called a hook that was installed for `named`. */
const struct runtime *runtime_of_payload(const struct runtime *named, const cJSON *payload);

/* What a hook has to say, in no dialect. */
struct answer {
	GString *text;
	bool denies;
};

/* Adds to the object `reply` what tells `runtime` so, which may be nothing. */
void runtime_reply(const struct runtime *runtime, enum agent_event event,
		   const struct answer *answer, cJSON *reply);
