/* Our hooks among the others in a runtime's JSON settings. */
#pragma once

#include "base/error.h"
#include "features/agent/runtime.h"

struct hook_count {
	size_t ours;    /* handlers that call us, in whatever way */
	size_t current; /* events that have the handler that we would add today */
};

/* Empty text reads as no settings. Refuses what we could not add to. */
cJSON *settings_parse(const struct runtime *runtime, struct slice text, GError **err);

struct hook_count settings_count_hooks(const struct runtime *runtime, const cJSON *settings);
void settings_add_hooks(const struct runtime *runtime, cJSON *settings);
/* Also removes the lists that this leaves empty. Returns how many there were. */
size_t settings_remove_hooks(cJSON *settings);
/* Whether there is nothing in them that a user put there. */
bool settings_are_bare(const struct runtime *runtime, const cJSON *settings);
