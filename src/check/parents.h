/* Where a commit comes from: its parents, and what it squashes, picks, reverts or amends. */
#pragma once

#include "check/check.h"

typedef struct parents {
	struct repo *repo;
	GPtrArray *commits;       /* names; the first commit has one that names nothing */
	GPtrArray *sides;         /* a commit and its base in turn; see check_add_side() */
	struct snapshot *amended; /* HEAD, if the commit is to replace it */
} Parents;

/* Of the commit that is being made, or would be made now. */
struct parents *parents_of_next(struct repo *repo, GError **err);
/* Refuses a commit whose parents a shallow clone lacks. */
struct parents *parents_of_commit(struct repo *repo, const struct commit *commit, GError **err);
void parents_free(struct parents *parents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parents, parents_free)

/* Makes `check` a ratchet against all of it. The lineage must outlive the check. */
void parents_apply(const struct parents *parents, struct check *check);
