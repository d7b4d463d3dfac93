/* Sets up the merge driver, the attributes and the hooks, and takes them out. */
#pragma once

#include "install/attributes.h"
#include "install/hook-script.h"

#define MERGE_SECTION "merge." DRIVER_NAME
#define ANCESTOR_DRIVER DRIVER_NAME "-ancestor"
#define CLAUDE_PERSONAL_SETTINGS ".claude/settings.local.json"

struct installation {
	bool has_hooks;
	bool tracked_changed; /* .gitattributes needs a commit */
	GPtrArray *found;     /* the caller's; it gets a line for each folder of records that is
				 declared */
	GPtrArray *notes; /* the caller's; it gets what the user may not expect, a sentence each */
};

/* A second run changes nothing. */
bool install(const struct setup *setup, struct installation *done, GError **err);

/* Leaves the tracked .gitattributes, which other clones use. */
bool uninstall(const struct setup *setup, GError **err);
