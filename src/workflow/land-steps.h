/* What the parts of a landing share. */
#pragma once

#include "git/sibling.h"
#include "workflow/land.h"

struct land_job {
	struct turn *turn;
	struct repo *home, *side; /* `side` is NULL if the worktree's folder has gone */
	const GPtrArray *siblings;
	const struct sibling *target, *source;
	const struct land_options *options;
	struct landing *landing;
};

/* Refuses, before anything is changed, a landing that would lose work or fails the gate. */
bool land_vet(const struct land_job *job, GError **err);

/* Carries over its ignored files and removes it, unless it has gained work since it landed. */
bool land_clear_away(const struct land_job *job, GError **err);
