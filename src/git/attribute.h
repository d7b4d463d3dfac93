/* Git's attributes, through one `git check-attr` that a repo keeps running for each name. */
#pragma once

#include "git/repo.h"

/* Whether the path has "-name". */
bool attribute_is_unset(struct repo *repo, const char *name, const char *path, bool *unset,
			GError **err);
