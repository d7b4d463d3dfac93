/* Where a commit comes from: its parents, and what it squashes, picks, reverts or amends. */
#pragma once

#include "check/check.h"

typedef struct lineage {
	struct repo *repo;
	GPtrArray *parents;       /* names; the first commit has one that names nothing */
	GPtrArray *sides;         /* a commit and its base in turn; see check_add_side() */
	struct snapshot *amended; /* HEAD, if the commit is to replace it */
} Lineage;

/* Of the commit that is being made, or would be made now. */
struct lineage *lineage_of_next(struct repo *repo, GError **err);
/* Refuses a commit whose parents a shallow clone lacks. */
struct lineage *lineage_of_commit(struct repo *repo, const struct commit *commit, GError **err);
void lineage_free(struct lineage *lineage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lineage, lineage_free)

/* Makes `check` a ratchet against all of it. The lineage must outlive the check. */
void lineage_apply(const struct lineage *lineage, struct check *check);
