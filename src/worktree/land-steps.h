/* What the parts of a landing share. */
#pragma once

#include "git/worktree-list.h"
#include "worktree/land.h"

#define STEP_REBASE "rebase"
#define STEP_MERGE "merge"
#define STEP_REMOVE "remove"

struct land_job {
	struct turn *turn;
	struct repo *home, *side; /* `side` is NULL if the worktree's folder has gone */
	const GPtrArray *worktrees;
	const struct worktree *target, *source;
	const struct land_options *options;
	struct landing *landing;
};

/* Refuses, before anything is changed, a landing that would lose work or fails the gate. */
bool land_check(const struct land_job *job, GError **err);

/* Before a step. `changes` are those of the user, which undoing it must spare; or NULL. */
bool land_record(const struct land_job *job, const char *step, const char *tip, const char *before,
		 const GPtrArray *changes, GError **err);
/* Saves its ignored files and removes it and its branch, unless it has gained work since. */
bool land_remove(const struct land_job *job, GError **err);
/* Undoes or finishes what a killed landing has left. `typed` names the one that is asked for. */
bool land_recover(const struct land_job *job, const char *typed, GError **err);

/* Names the worktree and its branch in the result. */
void landing_introduce(struct landing *landing, const struct worktree *source);
