/* Questions that one git command answers. */
#pragma once

#include "git/repo.h"

/* As `git var` gives it: "GIT_EDITOR" or "GIT_PAGER". */
char *lookup_variable(const struct repo *repo, const char *name, GError **err);

/* Adds the paths that differ between `from` and the commit `to`; with NULL, the index. */
bool lookup_differing(const struct repo *repo, const char *from, const char *to, GPtrArray *paths,
		      GError **err);

/* Whether a file of `commit` has each line of `text`, which stays out of `ps`. */
bool lookup_text(const struct repo *repo, const char *commit, struct slice text);

/* A line for each commit of `range` that is no merge, oldest first: its short id and subject. */
char *lookup_subjects(const struct repo *repo, const char *range, GError **err);
/* Likewise their ids, if they add or remove a line of `path` that matches `expression`. */
char *lookup_line_changes(const struct repo *repo, const char *range, const char *path,
			  const char *expression, GError **err);
