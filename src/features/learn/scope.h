/*
 * The files that something applies to: paths, folders and globs with commas between them.
 * `*` stays within a folder, `**` crosses folders, and braces give alternatives. A glob without
 * a slash applies at any depth.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A folder is given with a final slash, and matches if a file in it could. */
bool scope_matches(const char *scope, const char *path);

/* Whether some file would lie in both. In doubt, none does. */
bool scopes_overlap(const char *a, const char *b);
