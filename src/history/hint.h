/*
 * Where to look for stale mentions that history will not lead to. A stash that is popped and a
 * branch that is squashed leave no trace, so whoever sees their entries move notes their commits.
 * A hint only names commits; what has moved is worked out from those.
 */
#pragma once

#include "git/repo.h"

enum hint_type {
	HINT_MERGED,  /* the source has been merged into ours */
	HINT_APPLIED, /* its own change has been applied there: a stash, or a pick */
	HINT_STASHED, /* a stash that may be applied later, or be dropped */
	HINT_MISREAD, /* its stale lines moved when it met ours; see history/misread.h */
};

struct hint {
	enum hint_type type;
	char *source, *ours;
};

GPtrArray *hints_read(const struct repo *repo);
bool hints_add(const struct repo *repo, const struct hint *hint, GError **err);
/* For when they have led to nothing. Those of the stashes that are still there stay. */
bool hints_prune(struct repo *repo, GError **err);
