/*
 * The work tree, as the place where changes are tried.
 *
 * A change is what differs in tracked and staged files. Neither the project's memory nor an
 * untracked file is part of it, and so neither is ever reverted.
 */
#pragma once

#include "git/changes.h"
#include "memory/layout.h"

struct bench {
	struct repo *repo;
	struct layout *layout;
	char *seals_path;
	GPtrArray *notes; /* borrowed; lines for the user */
};

/* All that differs from HEAD, ignored files too, as an array of struct file_change. */
GPtrArray *bench_status(const struct bench *bench, GError **err);
/* Notes what the guarded files in `status` hold that are untracked, so that an edit shows. */
bool bench_seal_guarded(const struct bench *bench, const GPtrArray *status,
			const GPtrArray *guarded, GError **err);
/* Borrows the part of `status` that a try would take, with any guarded file that changed. */
GPtrArray *bench_find_change(const struct bench *bench, const GPtrArray *status,
			     const GPtrArray *guarded, GError **err);

/* Stages `changes` and commits the index, through the hooks. `before` is HEAD before the try. */
bool bench_commit(const struct bench *bench, const GPtrArray *changes, const char *message,
		  const char *before, GError **err);

/* What to do with a file that has been edited since the commit that is being undone. */
enum later_edits { EDITS_TO_STASH, EDITS_STAY };

/* Leaves nothing staged. The files stay as they are. */
bool bench_unstage(const struct bench *bench, const GPtrArray *status, enum later_edits edits,
		   GError **err);
/* Undoes `commit` in the files and in the index, which must hold nothing else. */
bool bench_undo(const struct bench *bench, const char *commit, const GPtrArray *status,
		enum later_edits edits, bool *staged, GError **err);
/* Brings back `commit`, which is HEAD, after that. Edits made meanwhile go to a stash. */
bool bench_redo(const struct bench *bench, const char *commit, GError **err);
