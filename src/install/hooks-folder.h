/*
 * Our hooks as files in .git/hooks, which other tools write to as well. Whoever holds a name
 * runs the others:
 *
 *	nobody, git-lfs   ours takes the name, and calls git-lfs
 *	pre-commit        it calls NAME.legacy, which is ours
 *	lefthook          a job in its local settings calls NAME.agentera, which is ours
 *	the user          ours takes the name, and calls NAME.own
 */
#pragma once

#include "install/hook-script.h"

char *hooks_folder(const struct repo *repo);

/*
 * A user's hook may depend on its name, so a relay suits it better. But pre-commit and lefthook
 * refuse to work with one, and rename such hooks themselves.
 */
bool hooks_folder_suits(const struct repo *repo);

bool hooks_folder_install(const struct setup *setup, GError **err);
bool hooks_folder_uninstall(const struct repo *repo, GError **err);

/* Whether git, by way of the file of that name in `folder`, reaches our hook. */
bool hooks_folder_runs(const struct repo *repo, const char *folder, const struct hook *hook);

/* Gives lefthook a job for each name that it has taken from us since the installation. */
bool hooks_folder_follow_lefthook(const struct setup *setup, GError **err);
