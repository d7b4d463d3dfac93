/* Where an installation goes, and the changing of git's configuration there. */
#pragma once

#include "git/repo.h"

struct setup {
	struct repo *repo;   /* NULL for every clone on the machine */
	const char *program; /* the absolute path of git-agentera */
};

/* The value at this very scope, or NULL. */
char *setup_get(const struct setup *setup, const char *key);
bool setup_set(const struct setup *setup, const char *key, const char *value, GError **err);
/* These succeed if there is nothing to remove. */
bool setup_unset(const struct setup *setup, const char *key, GError **err);
bool setup_remove_section(const struct setup *setup, const char *section, GError **err);
/* The keys at this scope that match a regular expression. Never NULL. */
char **setup_keys(const struct setup *setup, const char *pattern);

/* Shell that sets $agentera to the program, even on a bare PATH or after it has moved. */
char *setup_locator(const struct setup *setup);
