/* The faults of uncommitted artifacts that need nobody's judgement, mended in the work tree. */
#pragma once

#include "git/repo.h"

typedef struct mending Mending;

/*
 * Orders, renumbers and compacts the logs among `paths`, and adds a line to `notes` for each
 * change. A file that does not parse is left alone.
 */
struct mending *mending_apply(struct repo *repo, const GPtrArray *paths, GPtrArray *notes,
			      GError **err);
/* Puts back each file that nobody has changed since. */
void mending_undo(const struct mending *mending);
void mending_free(struct mending *mending);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mending, mending_free)
