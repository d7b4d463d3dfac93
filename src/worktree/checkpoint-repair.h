/* The faults of uncommitted artifacts that need nobody's judgement, mended in the work tree. */
#pragma once

#include "git/repo.h"

typedef struct checkpoint_repair CheckpointRepair;

/*
 * Orders, renumbers and compacts the logs among `paths`, and adds a line to `notes` for each
 * change. A file that does not parse is left alone. The new name of a record joins `paths`.
 */
struct checkpoint_repair *checkpoint_repair_apply(struct repo *repo, GPtrArray *paths,
						  GPtrArray *notes, GError **err);
/* Puts back each file that nobody has changed since. */
void checkpoint_repair_undo(struct checkpoint_repair *repair);
void checkpoint_repair_free(struct checkpoint_repair *repair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CheckpointRepair, checkpoint_repair_free)
