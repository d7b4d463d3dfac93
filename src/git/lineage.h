/* The commits that made a file, or some of its lines, what they are. */
#pragma once

#include "git/object.h"

struct touch {
	struct object_id commit;
	gint64 time;
	const char *message; /* lent by the repo, like the paths */
	size_t files;        /* that it changed in all */
	GPtrArray *added;    /* the paths that are new in it */
};

/*
 * An array of struct touch, newest first. A file is followed through renames; a folder is not.
 * Unless `first` is 0, it is for those lines of the file as the work tree has it.
 */
GPtrArray *lineage_of(struct repo *repo, const char *path, unsigned first, unsigned last,
		      GError **err);
