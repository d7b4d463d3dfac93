/* The rule `secret`. It reads bytes, so it holds for any file, whether or not that parses. */
#pragma once

#include "git/snapshot.h"

/*
 * Adds a finding for each secret that `text` brings in: one that none of the `earlier` snapshots
 * has. A recognised token or key is an error, and the rest are warnings.
 */
void secrets_find(const char *path, struct slice text, const GPtrArray *earlier,
		  GPtrArray *findings);

/*
 * For a commit that we make ourselves, with or without hooks: refuses a token or key that the
 * `changes` of a diff bring in and none of `commits` has. That list ends with NULL. Only the user
 * can waive this, and not the tracked settings.
 */
bool secrets_refuse(struct repo *repo, const GPtrArray *changes, const char *const *commits,
		    GError **err);
