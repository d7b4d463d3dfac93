#include "features/experiment/propose.h"

#include "base/terminal.h"
#include "features/experiment/branch.h"

#define LABEL_COLUMNS 160

static struct shell_result ask(const struct experiment *experiment, const char *command,
			       unsigned seconds)
{
	const struct register_ *reg = experiment->reg;
	g_autofree char *number = g_strdup_printf("%u", reg->rows->len);
	struct score_text best = score_spell(register_best(reg)->verdict.score);
	struct shell_job job = { command, reg->terms.folder, seconds,
				 ARGS("AGENTERA_EXPERIMENT", reg->name, "AGENTERA_TRY", number,
				      "AGENTERA_BEST_SCORE", best.text, "AGENTERA_REGISTER",
				      reg->path) };

	return shell_run(experiment->repo, &job);
}

/* Agents like to commit. What they committed becomes the change, to be measured like any other. */
static bool take_back_commits(const struct experiment *experiment, const char *before, GError **err)
{
	g_autofree char *head = experiment_head(experiment, err);

	if (!head || !strcmp(head, before))
		return head;
	if (!git_run(experiment->repo, ARGS("merge-base", "--is-ancestor", before, head), NULL))
		return error_refuse(err, "the proposer has moved HEAD away from %.*s",
				    ABBREVIATED_ID, before);
	return git_run(experiment->repo, ARGS("reset", "--quiet", "--soft", before), err);
}

static bool is_on_own_branch(const struct experiment *experiment, GError **err)
{
	g_autoptr(Branch) branch = branch_find(experiment->repo, experiment->reg->name, err);

	return branch && (branch->is_here ||
			  error_refuse(err, "the proposer has left the branch '%s'", branch->name));
}

const struct row *propose_and_try(struct experiment *experiment, const char *command,
				  unsigned seconds, GError **err)
{
	g_autofree char *before = experiment_head(experiment, err);

	if (!before)
		return NULL;
	g_auto(ShellResult) result = ask(experiment, command, seconds);
	if (!is_on_own_branch(experiment, err) || !take_back_commits(experiment, before, err))
		return NULL;
	if (result.failure) {
		error_refuse(err, "the proposer %s", result.failure);
		return NULL;
	}
	g_autofree char *label =
		*result.last_line ? terminal_line(slice_of(result.last_line), LABEL_COLUMNS)
				  : g_strdup_printf("proposal %u", experiment->reg->rows->len);
	return experiment_try(experiment, &(struct proposal){ label, NULL, true }, err);
}
