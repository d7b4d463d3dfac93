/* The learnings that bear on the files that an agent writes, each given in full once a session. */
#pragma once

#include "git/snapshot.h"

struct audience {
	const char *session;
	const char *subagent; /* one has a context of its own; empty for the main agent */
	bool hears;           /* false if the runtime may drop the text */
};

bool reminders_add(struct snapshot *files, const char *const *paths,
		   const struct audience *listener, GString *out, GError **err);

/* Whether the listener has yet to be told `text`. It counts as told from now on. */
bool reminders_is_new(const struct repo *repo, const struct audience *listener, struct slice text);

/* For a session whose context has been cleared or compacted. */
void reminders_forget(const struct repo *repo, const char *session);
