/*
 * Git's configuration, read once. Under "agentera." it lies over the tracked .agentera/config.
 * Anyone who can push can write that file, so never take a command to run from it.
 */
#pragma once

#include "git/repo.h"

#define TRACKED_CONFIG ".agentera/config"

/* Starts reading early. */
void config_prepare(struct repo *repo);

/* False if the tracked file lacks `word`, which takes no process to find out. */
bool config_may_track(struct repo *repo, const char *word);

/* Says whether it can be read. The getters load it too, and take a failure for "not set". */
bool config_load(struct repo *repo, GError **err);

/* Give `key` as git prints it: section and name in lower case. The last value, or NULL. */
const char *config_get(struct repo *repo, const char *key);
/* Every value, in order; never NULL. */
const GPtrArray *config_get_all(struct repo *repo, const char *key);
/* The same for a key under "agentera.", without the tracked file: what the user has set. */
const GPtrArray *config_get_own(struct repo *repo, const char *key);
/* The values in an earlier version of the tracked file. None if it is as now, or unreadable. */
GPtrArray *config_get_former(struct repo *repo, const char *blob, const char *key);
/* `*value` keeps what it held if the key is not set. Refuses what is no whole number. */
bool config_get_count(struct repo *repo, const char *key, size_t *value, GError **err);
/* The keys that start with `prefix`, sorted. The array is the caller's, the strings are not. */
GPtrArray *config_keys(struct repo *repo, const char *prefix);

/* Puts whole lines at the end of the tracked file, which is read anew after that. */
bool config_append_tracked(struct repo *repo, const char *lines, GError **err);

/* Whether merge.conflictStyle asks for the base between the sides. */
bool config_shows_base(struct repo *repo);
