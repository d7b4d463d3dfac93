/* Where a new file can go. */
#pragma once

#include "git/snapshot.h"

/* `stem`, else with -2, -3 and so on: the first for which no folder has FOLDER/STEM`suffix`. */
char *place_free_stem(struct snapshot *files, const char *const *folders, const char *stem,
		      const char *suffix, GError **err);

/* A path in `folder` that no file has, named like the file at `like`. */
char *place_free_path(struct snapshot *files, const char *folder, const char *like, GError **err);
