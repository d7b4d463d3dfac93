/*
 * The work tree, as the place where changes are tried.
 *
 * Two kinds of file are never part of a change, and so are never reverted: the project's memory,
 * and bystanders, which are the untracked files that were there after the last measurement.
 */
#pragma once

#include "git/changes.h"
#include "memory/layout.h"

typedef struct bench {
	struct repo *repo;
	struct layout *layout;
	char *bystanders_path;
	GPtrArray *notes; /* borrowed; lines for the user */
} Bench;

struct bench *bench_open(struct repo *repo, const char *name, GPtrArray *notes, GError **err);
void bench_free(struct bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

bool bench_is_memory(const struct bench *bench, const char *path);

/* All that differs from HEAD, ignored files too, as an array of struct file_change. */
GPtrArray *bench_survey(const struct bench *bench, GError **err);
/* Makes bystanders of the untracked files in `survey`. */
bool bench_note_bystanders(const struct bench *bench, const GPtrArray *survey,
			   const GPtrArray *guarded, GError **err);
/* Borrows the part of `survey` that a try would take, with any guarded bystander that changed. */
GPtrArray *bench_find_change(const struct bench *bench, const GPtrArray *survey,
			     const GPtrArray *guarded, GError **err);

/* Stages `changes` and commits the index, through the hooks. */
bool bench_commit(const struct bench *bench, const GPtrArray *changes, const char *message,
		  GError **err);
/* Leaves nothing staged. The files stay as they are. */
bool bench_unstage(const struct bench *bench, const GPtrArray *survey, GError **err);

/* What to do with a file that has been edited since the commit that is being undone. */
enum later_edits { EDITS_TO_STASH, EDITS_STAY };

/* Undoes `commit` in the files and in the index, which must hold nothing else. */
bool bench_undo(const struct bench *bench, const char *commit, const GPtrArray *survey,
		enum later_edits edits, bool *staged, GError **err);
