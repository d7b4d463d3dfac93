/*
 * Does on disk what snapshot_rename() was given, before the snapshot's edits are written. A folder
 * moves in one step, with its modes, links and ignored files, and with any shell that is in it.
 */
#pragma once

#include "git/snapshot.h"

/*
 * Returns the steps that it took, or NULL once it has taken them back. Into a folder that is there
 * already it moves file by file. One whose place is taken stays.
 */
GPtrArray *renames_apply(const struct snapshot *disk, GError **err);
void renames_undo(const GPtrArray *steps);
/* Once the edits are written: they have removed the files that stood under both names. */
void renames_prune(const struct snapshot *disk);
