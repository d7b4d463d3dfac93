/* Mends what a merge without the driver, or a stash, has left in the work tree. */
#pragma once

#include "settle/report.h"

/*
 * One text, mended: copies go, repeated numbers move, and the entries stand in order. An entry
 * that stands on the trunk or in one of `versions` (GBytes, or NULL) keeps its number, in that
 * rank. Adds to `moves`, an array of struct move. Mentions stay as they are.
 */
GBytes *repair_log(struct repo *repo, const char *path, const struct log *log,
		   const GPtrArray *versions, GArray *moves, GError **err);

/* The same for a file of `files`, which takes the edit. */
bool repair_file(struct snapshot *files, const char *path, const struct log *log,
		 const GPtrArray *versions, GArray *moves, GError **err);

/*
 * Mends every log of `worktree`, and moves the mentions that came from the sides of the faulty
 * merge, from a stash, or from `commits`. It edits the snapshot, not the disk.
 */
bool repair(struct snapshot *worktree, char **commits, struct settlement *settlement, GError **err);
