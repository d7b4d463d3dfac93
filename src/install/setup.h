/* Where an installation goes, and the changing of git's configuration there. */
#pragma once

#include "git/repo.h"

struct setup {
	struct repo *repo;   /* NULL for every clone on the machine */
	const char *program; /* the absolute path of git-agentera */
};

/* The value at this very scope, or NULL. */
bool setup_get(const struct setup *setup, const char *key, char **value, GError **err);
/* The paths that this scope and the wider ones give. Git goes by the last. */
char **setup_get_paths(const struct setup *setup, const char *key, GError **err);
bool setup_set(const struct setup *setup, const char *key, const char *value, GError **err);
/* These succeed if there is nothing to remove. */
bool setup_unset(const struct setup *setup, const char *key, GError **err);
bool setup_unset_value(const struct setup *setup, const char *key, const char *value, GError **err);
bool setup_remove_section(const struct setup *setup, const char *section, GError **err);
/* Those at this scope that match a regular expression. */
char **setup_keys(const struct setup *setup, const char *pattern, GError **err);

/* Shell that sets $agentera to the program, even on a bare PATH or after it has moved. */
char *setup_locator(const struct setup *setup);
