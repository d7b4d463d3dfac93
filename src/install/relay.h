/*
 * A folder of ours for core.hooksPath to name, whose hooks also run the user's from where they are.
 *
 * A setting of the user's is never changed. Ours lies in a file that .git/config includes at its
 * end, and so prevails however often husky or a set-up script writes theirs again.
 */
#pragma once

#include "install/hook-script.h"

#define HOOKS_PATH "core.hooksPath"

bool is_relay(const char *hooks_path);

/* The folder that core.hooksPath would name without the relay; `*folder` is NULL if it is unset. */
bool relay_find_own_folder(const struct repo *repo, char **folder, GError **err);

/*
 * `own` is as above. If it is NULL and the relay is not `needed`, the relay stays out of use until
 * husky arrives, which would else put an end to all other hooks.
 */
bool relay_install(const struct setup *setup, const char *own, bool needed, GError **err);
bool relay_uninstall(const struct setup *setup, GError **err);
/* For a new linked worktree, which would find no hooks if the clone has moved since `init`. */
bool relay_follow_move(const struct setup *setup, GError **err);

/* Adds a sentence for each thing that is wrong with a relay that is in use. */
void relay_diagnose(const struct repo *repo, GPtrArray *problems);

/*
 * The relay of version 0.1, for one clone or for the whole machine, took the place of the user's
 * core.hooksPath. Removing it restores that. `*found` is set if it was in use, and else left.
 */
bool is_old_relay(const char *hooks_path);
bool old_relay_remove(const struct setup *setup, bool *found, GError **err);
