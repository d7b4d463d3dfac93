/* Searching the files that git tracks. */
#pragma once

#include "git/repo.h"

/* The paths of the text files that match an extended regular expression, in any letter case. */
GPtrArray *grep_files(const struct repo *repo, const char *expression, GError **err);
