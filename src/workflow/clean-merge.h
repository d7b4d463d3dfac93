/* A merge that git has made by itself, and is about to commit. */
#pragma once

#include "git/snapshot.h"

/*
 * In the git dir: a hard link to the MERGE_HEAD of a merge in which no entry moves. The shell of
 * post-merge compares the two, and so need not start us.
 */
#define CALM_FILE "agentera/calm"

typedef struct clean_merge {
	char **commits;     /* HEAD first */
	GPtrArray *parents; /* their snapshots */
	struct snapshot *files;
} CleanMerge;

/* Only in a hook of `git merge`. */
struct clean_merge *clean_merge_open(struct repo *repo);
void clean_merge_free(struct clean_merge *merge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CleanMerge, clean_merge_free)

/* Makes the link, unless there is any doubt. */
void clean_merge_note_calm(const struct clean_merge *merge);
