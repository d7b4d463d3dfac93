/* Where commits parted. */
#pragma once

#include "git/object.h"

/* The newest commit that `commit` shares with any of `others`; empty if there is none. */
bool fork_find(struct repo *repo, const char *commit, const char *const *others,
	       struct object_id *fork, GError **err);

/* The tips whose history is the trunk's, ending with NULL. The array borrows the names. */
GPtrArray *fork_trunk_tips(struct repo *repo, GError **err);
