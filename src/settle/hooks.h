/* Finds, from each hook's point of view, the commits that are to be settled. */
#pragma once

#include "settle/report.h"

/* Before a commit that concludes a merge or a pick: notes where it comes from. */
bool aftermath_note_commit(struct repo *repo, GError **err);

/* Whether HEAD ends a range of picks that has not been settled. */
bool aftermath_is_pending(struct repo *repo);

bool aftermath_of_commit(struct repo *repo, struct settlement *settlement, GError **err);
bool aftermath_of_merge(struct repo *repo, struct settlement *settlement, GError **err);
bool aftermath_of_squash(struct repo *repo, struct settlement *settlement, GError **err);
/* `rewritten` is post-rewrite's input: lines of an old commit and its new one. */
bool aftermath_of_rebase(struct repo *repo, struct slice rewritten, struct settlement *settlement,
			 GError **err);
