/* What the subcommands of `experiment` share. */
#pragma once

#include "cli/cli.h"
#include "features/experiment/experiment.h"

int cmd_experiment_start(char **argv);
int cmd_experiment_run(char **argv);

/* One command's work on one experiment. A step that returns false has set `err`. */
typedef struct sitting {
	struct repo *repo;
	char *name;
	struct experiment *experiment;
	GPtrArray *notes;
	GError *err;
} Sitting;

/* Opens the repository, and settles on the name; see experiment_choose(). */
bool sitting_choose(struct sitting *sitting, const char *typed);
/* Opens the experiment, which need not have started. */
bool sitting_enter(struct sitting *sitting);
/* The same for one that is under way here, and finishes a try that a crash has left. */
bool sitting_resume(struct sitting *sitting);
/* Closes the experiment and the repository. */
void sitting_leave(struct sitting *sitting);
/* Prints the notes that are left and any error. Returns the exit code. */
int sitting_finish(const struct sitting *sitting);
void sitting_clear(struct sitting *sitting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sitting, sitting_clear)

void sitting_tell_notes(const struct sitting *sitting);
/* The latest. With `aside` it goes to stderr, and leaves stdout to the JSON. */
void sitting_print_try(const struct sitting *sitting, bool aside);
/* The last, as JSON. */
void experiment_print_row(const struct register_ *reg);
/* `pager` is as for cli_print_page(). */
void experiment_print_report(const struct register_ *reg, bool closed, bool json,
			     const struct repo *pager);

static inline bool is_blank(const char *text)
{
	return !slice_trim(slice_of(text)).len;
}
