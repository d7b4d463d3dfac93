/*
 * Settling puts the finished merge into the very commits that an operation has just made. If it
 * fails, it has changed nothing. `err` must not be NULL in any of these.
 */
#pragma once

#include "settle/replay.h"

struct settle_options {
	struct rebase_state rebase; /* borrowed; empty for other operations */
	bool before_any_edit;       /* the work tree is still as the merge left it */
	bool dry_run;               /* only find out whether there is work */
	GHashTable *copies;         /* if not NULL, gets each replaced commit and its copy */
};

/* Oldest first; the last is HEAD. Moves HEAD, and updates the index and the work tree. */
bool settle_commits(struct repo *repo, GPtrArray *replays, const struct settle_options *options,
		    struct settlement *settlement, GError **err);

/* A merge into HEAD that is not committed yet. */
struct index_merge {
	enum remerge_kind kind;
	char **heads;
	bool before_any_edit;
	bool by_lines;
};

bool settle_index(struct snapshot *index, const struct index_merge *merge,
		  struct settlement *settlement, GError **err);
