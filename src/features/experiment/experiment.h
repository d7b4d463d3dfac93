/*
 * A bounded loop of change, commit, measure, and keep or revert.
 *
 * The register is written before each act that it records, so that after a crash its pending row
 * says how far the try had come. A try makes two commits: the change, and then its outcome,
 * which holds the experiment's entry and, if need be, the revert.
 */
#pragma once

#include "base/file.h"
#include "features/experiment/bench.h"
#include "features/experiment/objective.h"
#include "git/branch.h"

/* Before its name, this makes the branch on which `experiment run` makes its tries. */
#define EXPERIMENT_BRANCHES "experiment/"

typedef struct experiment {
	struct repo *repo; /* borrowed */
	struct register_ *reg;
	struct objective *objective; /* as this work tree has it */
	struct bench bench;
	GPtrArray *notes; /* borrowed; lines for the user */
	struct file_lock *lock;
	double unchanged; /* the score of this work tree without a change, if measured; else NAN */
} Experiment;

/*
 * The slug of `typed`; or, if that is NULL, the name of the one run that is under way, else of
 * the latest.
 */
char *experiment_choose(struct repo *repo, const char *typed, GError **err);

/* There need be no such experiment yet. Refuses while another process has it open. */
struct experiment *experiment_open(struct repo *repo, const char *name, GPtrArray *notes,
				   GError **err);
void experiment_free(struct experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)

/* Measures the baseline. Adds to `terms->guarded` the files that the evaluator names. */
bool experiment_start(struct experiment *experiment, const struct terms *terms,
		      const struct purpose *purpose, GError **err);
/* Refuses a new worktree in which the evaluator fails, as it may for want of untracked files. */
bool experiment_verify(struct experiment *experiment, GError **err);

/* Finishes the try that a crash left pending, if there is one. */
bool experiment_recover(struct experiment *experiment, GError **err);
/* Refuses unless there is a run, and this work tree has all of its tries. */
bool experiment_is_here(const struct experiment *experiment, GError **err);
/* Refuses unless it can take another try. */
bool experiment_is_under_way(const struct experiment *experiment, GError **err);

struct proposal {
	const char *label, *hypothesis;
	bool may_be_empty; /* then no change at all counts as a try that failed */
};

/* Tries the change in the work tree, and lends its row. A revert is no error. */
const struct row *experiment_try(struct experiment *experiment, const struct proposal *proposal,
				 GError **err);

/* Runs `command` and tries what it has changed. `seconds` may be 0 for no limit. */
const struct row *experiment_propose(struct experiment *experiment, const char *command,
				     unsigned seconds, GError **err);

bool experiment_close(struct experiment *experiment, const char *reason, const char *final_value,
		      GError **err);

/* For the other files of this folder. */
struct verdict experiment_measure(const struct experiment *experiment, const struct terms *terms);
char *experiment_head(const struct experiment *experiment, GError **err);
#define ABBREVIATED_ID 12
