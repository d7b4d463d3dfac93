/*
 * Checking a commit that is being made, or one that exists. Each function returns findings, and
 * only those that the commit brings in. `checkers` ends with NULL.
 */
#pragma once

#include "check/check.h"

/* Whether any of the paths may have rules. To spare a process, it goes by docs.yaml on disk. */
bool paths_have_rules(struct repo *repo, const GPtrArray *paths,
		      const struct checker *const *checkers);

/* What is staged, against HEAD and whatever a merge, squash, pick or revert is bringing in. */
GPtrArray *check_staged(struct repo *repo, const struct checker *const *checkers, GError **err);

/*
 * A merge of `heads` that git has made by itself, and is about to commit. Nobody has edited it, so
 * only files that differ from every parent are read, and only for errors.
 */
GPtrArray *check_clean_merge(struct repo *repo, char **heads, const struct checker *const *checkers,
			     GError **err);

/* What is staged, against the subject that it is to be committed under. */
GPtrArray *check_staged_subject(struct repo *repo, struct slice subject, GError **err);

/* By its files and its subject. `horizon` is as in struct check; NULL if it builds on nothing. */
GPtrArray *check_existing_commit(struct repo *repo, const struct commit *commit,
				 const char *horizon, const struct checker *const *checkers,
				 GError **err);
