/* A try whose change is made by a command. */
#include "features/experiment/experiment.h"

#include "base/terminal.h"

#define LABEL_COLUMNS 160

static char *ask(const struct experiment *experiment, const char *command, unsigned seconds,
		 char **last_line)
{
	const struct register_ *reg = experiment->reg;
	g_autofree char *name = g_strconcat("AGENTERA_EXPERIMENT=", reg->name, NULL);
	g_autofree char *number = g_strdup_printf("AGENTERA_TRY=%u", reg->rows->len);
	g_autofree char *best = g_strconcat(
		"AGENTERA_BEST_SCORE=", score_spell(register_best(reg)->verdict.score).text, NULL);
	g_autofree char *path = g_strconcat("AGENTERA_REGISTER=", reg->path, NULL);
	struct shell_job job = { command, reg->terms.folder, seconds,
				 ARGS(name, number, best, path) };

	return shell_run(experiment->repo, &job, last_line);
}

/* Agents like to commit. What they committed becomes the change, to be measured like any other. */
static bool take_back_commits(const struct experiment *experiment, const char *before, GError **err)
{
	g_autofree char *head = experiment_head(experiment, err);
	bool is_ahead;

	if (!head || !strcmp(head, before))
		return head;
	if (!head_contains(experiment->repo, before, &is_ahead, err))
		return false;
	if (!is_ahead)
		return error_refuse(err, "the proposer has moved HEAD away from %.*s",
				    ABBREVIATED_ID, before);
	return head_move(experiment->repo, head, before,
			 "experiment: take back the proposer's commits", err);
}

static bool is_on_own_branch(const struct experiment *experiment, GError **err)
{
	g_autoptr(Branch) branch =
		branch_find(experiment->repo, EXPERIMENT_BRANCHES, experiment->reg->name, err);

	return branch && (branch->is_here ||
			  error_refuse(err, "the proposer has left the branch '%s'", branch->name));
}

const struct row *experiment_propose(struct experiment *experiment, const char *command,
				     unsigned seconds, GError **err)
{
	g_autofree char *before = experiment_head(experiment, err);

	if (!before)
		return NULL;
	g_autofree char *last_line = NULL;
	g_autofree char *failure = ask(experiment, command, seconds, &last_line);
	if (!is_on_own_branch(experiment, err) || !take_back_commits(experiment, before, err))
		return NULL;
	if (failure) {
		error_refuse(err, "the proposer %s", failure);
		return NULL;
	}
	g_autofree char *label =
		*last_line ? terminal_line(slice_of(last_line), LABEL_COLUMNS)
			   : g_strdup_printf("proposal %u", experiment->reg->rows->len);
	return experiment_try(experiment, &(struct proposal){ label, NULL, true }, err);
}
