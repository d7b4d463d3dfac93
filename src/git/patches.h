/*
 * A patch names the blobs that it was made against, so the files can be rebuilt as its author had
 * them, although this clone has none of the author's commits.
 */
#pragma once

#include "git/repo.h"

/*
 * A commit on top of `base`, and on no branch, with those files after all the patches. `paths`
 * name mails or plain diffs. Fails if one does not apply.
 */
char *patches_rebuild(const struct repo *repo, const char *base, const GPtrArray *paths,
		      GError **err);

/* The same for the whole series of the `git am` that is under way, on top of ORIG_HEAD. */
char *patches_rebuild_series(const struct repo *repo, GError **err);
