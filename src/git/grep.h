/* Searching the files that git tracks. */
#pragma once

#include "git/repo.h"

/*
 * The paths of the text files that match an extended regular expression, in any letter case.
 * They are those of `commit`; with NULL, of the work tree.
 */
GPtrArray *grep_files(struct repo *repo, const char *commit, const char *expression, GError **err);

/*
 * Those of the work tree, and some that do not match, sorted. It asks git for the files that have
 * changed since the last search, which is much less work than reading them all.
 */
GPtrArray *grep_candidates(struct repo *repo, const char *expression, GError **err);
