/* How the files of some folders got their names. */
#pragma once

#include "git/object.h"

/* The repo lends the paths. */
struct arrival {
	struct object_id commit;
	const char *path;
	const char *from; /* NULL unless it was renamed */
};

/* An array of them behind HEAD, newest first. What a merge has renamed is not in it. */
GArray *arrivals_in(struct repo *repo, const char *const *folders, GError **err);
