#include "cmd/checkpoint.h"
#include "cmd/experiment.h"
#include "features/experiment/branch.h"
#include "features/experiment/propose.h"

static bool make_worktree(struct sitting *sitting, struct branch *branch, const char *path,
			  bool quiet)
{
	if (!branch->exists && (!sitting_resume(sitting) ||
				!experiment_is_under_way(sitting->experiment, &sitting->err)))
		return false;
	g_autoptr(Checkpoint) checkpoint =
		checkpoint_make(sitting->repo, "optimera", &sitting->err);
	if (!checkpoint)
		return false;
	print_checkpoint(checkpoint, quiet);
	return branch_check_out(sitting->repo, branch, path, &sitting->err);
}

/* Leaves `sitting` in the experiment's worktree, which it makes if there is none. */
static bool move_to_worktree(struct sitting *sitting, const char *path, bool quiet)
{
	g_autoptr(Branch) branch = branch_find(sitting->repo, sitting->name, &sitting->err);

	if (!branch || (!branch->worktree && !make_worktree(sitting, branch, path, quiet)))
		return false;
	sitting_leave(sitting);
	sitting->repo = repo_open_at(branch->worktree, &sitting->err);
	if (!sitting->repo)
		return error_hint(&sitting->err,
				  "if the worktree is gone, run 'git worktree prune'");
	cli_tell("Working in %s, on %s\n", sitting->repo->top, branch->name);
	return sitting_resume(sitting);
}

static bool loop(struct sitting *sitting, const char *command, unsigned seconds, bool json)
{
	struct experiment *experiment = sitting->experiment;

	if (register_ending(experiment->reg))
		return true;
	if (!experiment_is_under_way(experiment, &sitting->err) ||
	    !experiment_verify(experiment, &sitting->err))
		return false;
	sitting_tell_notes(sitting);
	while (!register_ending(experiment->reg) && !shell_interruption()) {
		if (!propose_and_try(experiment, command, seconds, &sitting->err))
			return false;
		sitting_print_try(sitting, json);
	}
	return true;
}

int cmd_experiment_run(char **argv)
{
	g_autofree char *command = NULL, *path = NULL;
	int seconds = 0;
	gboolean json = FALSE;
	const GOptionEntry options[] = {
		OPTION_TEXT(0, "propose", &command, "command",
			    "what makes one change, and prints its label"),
		OPTION_COUNT(0, "timeout", &seconds, "seconds", "for one proposal (no limit)"),
		OPTION_TEXT(0, "worktree", &path, "path", "where to make the worktree"),
		OPTION_JSON(&json),
		{ 0 },
	};
	const struct syntax syntax = { "experiment run --propose <command> [<options>] [<name>]",
				       options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_auto(Sitting) sitting = { 0 };

	if (!operands)
		return EXIT_USAGE;
	if (is_blank(command) || seconds < 0)
		return cli_usage(&syntax, seconds < 0 ? "--timeout cannot be negative"
						      : "--propose is required");
	if (!sitting_choose(&sitting, *operands) || !move_to_worktree(&sitting, path, json))
		return sitting_finish(&sitting);
	g_autofree char *quoted = g_shell_quote(sitting.repo->top);
	if (!loop(&sitting, command, (unsigned)seconds, json)) {
		error_hint(&sitting.err, "see to it in %s; the same command then goes on", quoted);
		return sitting_finish(&sitting);
	}
	cli_print("%s", json ? "" : "\n");
	experiment_print_report(sitting.experiment->reg, sitting.experiment->objective->closed,
				json, NULL);
	g_ptr_array_add(
		sitting.notes,
		g_strconcat("hint: to take the result: git agentera worktree land ", quoted, NULL));
	return sitting_finish(&sitting);
}
