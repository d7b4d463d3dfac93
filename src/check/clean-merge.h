/* A merge that git has made by itself, and is about to commit. */
#pragma once

#include "git/snapshot.h"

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
