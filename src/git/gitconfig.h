/* Reading and changing one file of git's configuration: that of `repo`, or with NULL the user's. */
#pragma once

#include "git/repo.h"

/* `*value` is NULL if that very file has none. */
bool gitconfig_get(const struct repo *repo, const char *key, char **value, GError **err);
/* The paths that it and the wider files give. Git goes by the last. */
GPtrArray *gitconfig_paths(const struct repo *repo, const char *key, GError **err);
/* Its keys that match a regular expression. */
GPtrArray *gitconfig_keys(const struct repo *repo, const char *pattern, GError **err);

bool gitconfig_set(const struct repo *repo, const char *key, const char *value, GError **err);
/* The same in any other file. */
bool gitconfig_set_in(const char *file, const char *key, const char *value, GError **err);
/* Removes the includes whose paths match, and includes `paths` at the end of the file. */
bool gitconfig_replace_includes(const struct repo *repo, const char *pattern,
				const char *const *paths, GError **err);
/* These succeed if there is nothing to remove. A key stays unless its value has that `ending`. */
bool gitconfig_unset(const struct repo *repo, const char *key, const char *ending, GError **err);
bool gitconfig_remove_section(const struct repo *repo, const char *section, GError **err);

/* Whether git runs hooks that are settings, as it does from 2.54 on. */
bool git_has_config_hooks(void);
/* Has Git LFS write its hooks. It fails where another tool holds one of their names. */
bool git_lfs_update(const struct repo *repo, GError **err);
