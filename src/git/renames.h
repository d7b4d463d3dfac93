/*
 * A snapshot of the disk renames by removing a file and writing another. These do what that leaves
 * undone, for the paths that snapshot_rename() was given. Neither can lose or overwrite a file.
 */
#pragma once

#include "git/snapshot.h"

/* Once the edits are written, or have been taken back: gives each file the mode that it had. */
void renames_restore_modes(const struct snapshot *disk, bool taken_back);

/* Once they are to stay: whatever else was in a renamed folder follows, unless its place is taken.
 */
void renames_finish(const struct snapshot *disk);
