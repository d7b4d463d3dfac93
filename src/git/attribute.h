/* What git's attributes and ignore patterns say of a path. */
#pragma once

#include "git/repo.h"

/* Whether the path has "-name". A repo keeps one `git check-attr` running for each name. */
bool attribute_is_unset(struct repo *repo, const char *name, const char *path, bool *unset,
			GError **err);
/* Whether that has said yes. No cache's key has the attributes, so later answers are not kept. */
bool attribute_was_unset(struct repo *repo);
/* By the patterns alone, whether or not it is tracked. */
bool path_is_ignored(const struct repo *repo, const char *path, bool *ignored, GError **err);
