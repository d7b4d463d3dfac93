/*
 * Which side of a faulty merge was the trunk. It is the first parent in a forge's merge, and the
 * second in a pull, or where a forge has updated a branch.
 */
#pragma once

#include "git/object.h"

/* Puts that one first among the parents of `merge`, which has brought a fault into the log at
 * `path`. */
bool merge_put_trunk_first(struct repo *repo, struct commit *merge, const char *path, GError **err);
