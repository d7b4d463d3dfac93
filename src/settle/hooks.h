/* Finds, from each hook's point of view, the commits that are to be settled. */
#pragma once

#include "settle/report.h"

/* Before a commit that concludes a merge or a pick: notes where it comes from. */
bool settle_note_commit(struct repo *repo, GError **err);

/* Whether HEAD ends a range of picks that has not been settled. */
bool settle_is_pending(struct repo *repo, bool *pending, GError **err);

bool settle_after_commit(struct repo *repo, struct settle_report *report, GError **err);
/* Of a squash and a fast-forward too. */
bool settle_after_merge(struct repo *repo, struct settle_report *report, GError **err);
bool settle_after_rebase(struct repo *repo, struct settle_report *report, GError **err);
