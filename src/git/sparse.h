/*
 * The files that a sparse checkout leaves out. They are absent from the disk, but part of the
 * project: the index has them. Outside a sparse checkout none of this starts a process.
 */
#pragma once

#include "git/repo.h"

/* Adds the paths of those below `folder` to a set that owns its strings. */
bool sparse_list(const struct repo *repo, const char *folder, GHashTable *paths, GError **err);
/* `*content` is NULL unless `path` is one. */
bool sparse_read(const struct repo *repo, const char *path, GBytes **content, GError **err);
/* If `path` is one, puts it on disk, so that git sees what is done to it next. */
bool sparse_check_out(const struct repo *repo, const char *path, GError **err);
