/* The commits that wrote some lines. Moving or indenting a line does not count as writing it. */
#pragma once

#include "git/repo.h"

/* A table from each of `lines`, an array of guint, to the id of its commit. A 0 is passed over. */
GHashTable *blame_lines(const struct repo *repo, const char *commit, const char *path,
			const GArray *lines, GError **err);
