/* Folders anywhere on the disk, by their absolute paths. */
#pragma once

#include "base/slice.h"

/* The paths in a folder, in order. NULL if it cannot be listed. */
GPtrArray *folder_list(const char *folder, GError **err);
/* The paths below a folder that match a shell pattern, in order. */
GPtrArray *folder_glob(const char *folder, const char *pattern);
