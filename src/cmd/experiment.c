#include "cmd/checkpoint.h"
#include "cmd/commands.h"
#include "experiment/branch.h"
#include "experiment/propose.h"
#include "experiment/report.h"

#define DEFAULT_SECONDS 600
#define NOT_GIVEN G_MININT

/* What the subcommands have in common. */
typedef struct sitting {
	struct repo *repo;
	char *name;
	struct experiment *experiment;
	GPtrArray *notes;
	GError *err;
} Sitting;

static void leave(struct sitting *sitting)
{
	g_clear_pointer(&sitting->experiment, experiment_free);
	g_clear_pointer(&sitting->repo, repo_free);
}

static void sitting_clear(struct sitting *sitting)
{
	leave(sitting);
	g_free(sitting->name);
	g_clear_pointer(&sitting->notes, g_ptr_array_unref);
	g_clear_error(&sitting->err);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sitting, sitting_clear)

static bool choose(struct sitting *sitting, const char *typed)
{
	sitting->notes = g_ptr_array_new_with_free_func(g_free);
	return (sitting->repo = repo_open(&sitting->err)) &&
	       (sitting->name = experiment_choose(sitting->repo, typed, &sitting->err));
}

static bool enter(struct sitting *sitting)
{
	sitting->experiment =
		experiment_open(sitting->repo, sitting->name, sitting->notes, &sitting->err);
	return sitting->experiment;
}

static bool resume(struct sitting *sitting)
{
	return enter(sitting) && experiment_is_here(sitting->experiment, &sitting->err) &&
	       experiment_settle(sitting->experiment, &sitting->err);
}

static void tell_notes(const struct sitting *sitting)
{
	for_each_ptr(const char, note, sitting->notes)
		cli_tell("%s\n", note);
	g_ptr_array_set_size(sitting->notes, 0);
}

static int finish(const struct sitting *sitting)
{
	tell_notes(sitting);
	int status = sitting->err ? cli_fail(sitting->err) : 0;

	return shell_interruption() ? EXIT_FATAL + shell_interruption() : status;
}

static void print_row_json(const struct register_ *reg)
{
	g_autoptr(cJSON) json = row_to_json(reg, register_last(reg));

	cli_print_json(json);
}

static bool is_blank(const char *text)
{
	return !slice_trim(slice_of(text)).len;
}

static bool guard_typed_paths(const struct repo *repo, char **typed, GPtrArray *guarded,
			      GError **err)
{
	for (; typed && *typed; typed++) {
		g_autofree char *path = repo_relative_path(repo, *typed, err);
		if (!path)
			return false;
		if (!*path || !g_file_test(*typed, G_FILE_TEST_EXISTS))
			return error_refuse(err, "cannot protect '%s': %s", *typed,
					    *path ? "there is no such path" : "that is everything");
		g_ptr_array_add(guarded, g_steal_pointer(&path));
	}
	return true;
}

static void print_start(const struct experiment *experiment)
{
	const struct register_ *reg = experiment->reg;
	g_autofree char *signal = terms_exit_signal(&reg->terms);

	cli_print("Started %s with a baseline score of %s; --max %u%s%s.\n", reg->name,
		  score_spell(register_last(reg)->verdict.score).text, reg->terms.max_tries,
		  signal ? ", or until " : "", signal ? signal : "");
	cli_print("Objective: %s\nRegister:  %s\n", experiment->objective->folder, reg->path);
	for_each_ptr(const char, path, reg->terms.guarded)
		cli_print("Protected: %s\n", path);
}

/* NULL if the options make sound terms. */
static const char *fault_of_terms(const char *command, int max, int seconds, const char *target,
				  int max_reverts)
{
	if (is_blank(command))
		return "--evaluator is required";
	if (max == NOT_GIVEN)
		return "--max is required: every run has a bound";
	if (max < 1 || seconds < 1 || (max_reverts != NOT_GIVEN && max_reverts < 1))
		return "--max, --max-reverts and --timeout must be 1 or more";
	if (target && max_reverts != NOT_GIVEN)
		return "--target and --max-reverts cannot be used together";
	return target && isnan(score_parse(target)) ? "--target must be a number" : NULL;
}

static int start(char **argv)
{
	g_autofree char *command = NULL, *target = NULL, *description = NULL, *why = NULL;
	g_auto(GStrv) protect = NULL;
	int max = NOT_GIVEN, max_reverts = NOT_GIVEN, seconds = DEFAULT_SECONDS;
	gboolean json = FALSE;
	const GOptionEntry options[] = {
		OPTION_TEXT(0, "evaluator", &command, "command", "what prints the verdict"),
		OPTION_COUNT(0, "max", &max, "n", "end after this many tries"),
		OPTION_TEXT(0, "target", &target, "score",
			    "end at this score, and close the objective"),
		OPTION_COUNT(0, "max-reverts", &max_reverts, "n",
			     "end after this many reverts in a row"),
		OPTION_COUNT(0, "timeout", &seconds, "seconds", "for one evaluation (600)"),
		OPTION_LIST(0, "protect", &protect, "path",
			    "another file or folder that no try may change"),
		OPTION_TEXT(0, "description", &description, "text", "what the objective is"),
		OPTION_TEXT(0, "why", &why, "text", "why it matters"),
		OPTION_JSON(&json),
		{ 0 },
	};
	const struct syntax syntax = { "experiment start <name> --evaluator <command> --max <n> "
				       "[--target <score> | --max-reverts <n>] [<options>]",
				       options, 1, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GPtrArray) guarded = g_ptr_array_new_with_free_func(g_free);
	g_auto(Sitting) sitting = { 0 };

	if (!operands)
		return EXIT_USAGE;
	const char *fault = fault_of_terms(command, max, seconds, target, max_reverts);
	if (fault)
		return cli_usage(&syntax, "%s", fault);
	if (!choose(&sitting, *operands) ||
	    !guard_typed_paths(sitting.repo, protect, guarded, &sitting.err) || !enter(&sitting))
		return finish(&sitting);
	struct terms terms = { .command = command,
			       .folder = sitting.repo->prefix,
			       .seconds = (unsigned)seconds,
			       .max_tries = (unsigned)max,
			       .max_reverts = (unsigned)MAX(max_reverts, 0),
			       .target = target ? score_parse(target) : NAN,
			       .guarded = guarded };
	if (!experiment_start(sitting.experiment, &terms, &(struct purpose){ description, why },
			      &sitting.err))
		return finish(&sitting);
	if (json)
		print_row_json(sitting.experiment->reg);
	else
		print_start(sitting.experiment);
	return finish(&sitting);
}

/* With `aside` it goes to stderr, and leaves stdout to the JSON. */
static void print_try(const struct sitting *sitting, bool aside)
{
	const struct register_ *reg = sitting->experiment->reg;
	g_autofree char *lines = report_try(reg, register_last(reg));

	tell_notes(sitting);
	(aside ? cli_tell : cli_print)("%s", lines);
	cli_flush();
}

static int try(char **argv)
{
	g_autofree char *label = NULL, *hypothesis = NULL;
	gboolean json = FALSE;
	const GOptionEntry options[] = {
		OPTION_TEXT('m', "message", &label, "label", "what the change is"),
		OPTION_TEXT(0, "hypothesis", &hypothesis, "text", "why it should help"),
		OPTION_JSON(&json),
		{ 0 },
	};
	const struct syntax syntax = {
		"experiment try -m <label> [--hypothesis <text>] [--json] [<name>]", options, 0, 1
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_auto(Sitting) sitting = { 0 };

	if (!operands)
		return EXIT_USAGE;
	if (is_blank(label))
		return cli_usage(&syntax, "a try needs a label: -m <label>");
	struct proposal proposal = { label, is_blank(hypothesis) ? NULL : hypothesis, false };
	if (!choose(&sitting, *operands) || !resume(&sitting) ||
	    !experiment_is_under_way(sitting.experiment, &sitting.err) ||
	    !experiment_try(sitting.experiment, &proposal, &sitting.err))
		return finish(&sitting);
	g_autofree char *ending = register_describe_ending(sitting.experiment->reg);
	if (json)
		print_row_json(sitting.experiment->reg);
	else
		print_try(&sitting, false);
	if (ending)
		(json ? cli_tell : cli_print)("The run is over: %s.\n", ending);
	return finish(&sitting);
}

static void print_report(const struct register_ *reg, bool closed, bool json,
			 const struct repo *pager)
{
	if (json) {
		g_autoptr(cJSON) report = report_to_json(reg, closed);
		cli_print_json(report);
		return;
	}
	g_autoptr(Page) page = page_new();
	report_draw(page, reg, closed);
	cli_print_page(page, pager);
}

static bool dispatch(struct sitting *sitting, struct branch *branch, const char *path, bool quiet)
{
	if (!branch->exists &&
	    (!resume(sitting) || !experiment_is_under_way(sitting->experiment, &sitting->err)))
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

	if (!branch || (!branch->worktree && !dispatch(sitting, branch, path, quiet)))
		return false;
	leave(sitting);
	sitting->repo = repo_open_at(branch->worktree, &sitting->err);
	if (!sitting->repo)
		return error_hint(&sitting->err,
				  "if the worktree is gone, run 'git worktree prune'");
	cli_tell("Working in %s, on %s\n", sitting->repo->top, branch->name);
	return resume(sitting);
}

static bool loop(struct sitting *sitting, const char *command, unsigned seconds, bool json)
{
	struct experiment *experiment = sitting->experiment;

	if (register_ending(experiment->reg))
		return true;
	if (!experiment_is_under_way(experiment, &sitting->err) ||
	    !experiment_verify(experiment, &sitting->err))
		return false;
	tell_notes(sitting);
	while (!register_ending(experiment->reg) && !shell_interruption()) {
		if (!propose_and_try(experiment, command, seconds, &sitting->err))
			return false;
		print_try(sitting, json);
	}
	return true;
}

static int run(char **argv)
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
	if (!choose(&sitting, *operands) || !move_to_worktree(&sitting, path, json))
		return finish(&sitting);
	g_autofree char *quoted = g_shell_quote(sitting.repo->top);
	if (!loop(&sitting, command, (unsigned)seconds, json)) {
		error_hint(&sitting.err, "see to it in %s; the same command then goes on", quoted);
		return finish(&sitting);
	}
	cli_print("%s", json ? "" : "\n");
	print_report(sitting.experiment->reg, sitting.experiment->objective->closed, json, NULL);
	g_ptr_array_add(
		sitting.notes,
		g_strconcat("hint: to take the result: git agentera worktree land ", quoted, NULL));
	return finish(&sitting);
}

static int report(char **argv)
{
	gboolean json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&json), { 0 } };
	const struct syntax syntax = { "experiment report [--json] [<name>]", options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_auto(Sitting) sitting = { 0 };

	if (!operands)
		return EXIT_USAGE;
	if (!choose(&sitting, *operands))
		return finish(&sitting);
	g_autoptr(Register) reg = register_read(sitting.repo, sitting.name, &sitting.err);
	g_autoptr(Objective) objective = objective_find(sitting.repo, sitting.name, NULL);
	if (reg && register_exists(reg, &sitting.err))
		print_report(reg, objective && objective->closed, json, sitting.repo);
	return finish(&sitting);
}

static void print_closed(const struct experiment *experiment, bool json)
{
	g_autoptr(cJSON) result = cJSON_CreateObject();

	cJSON_AddStringToObject(result, "name", experiment->reg->name);
	cJSON_AddStringToObject(result, "objective", experiment->objective->folder);
	cJSON_AddTrueToObject(result, "closed");
	if (json)
		cli_print_json(result);
	else
		cli_print("Closed %s\n", experiment->objective->folder);
}

static int close_by_hand(char **argv)
{
	g_autofree char *reason = NULL, *value = NULL;
	gboolean json = FALSE;
	const GOptionEntry options[] = {
		OPTION_TEXT('m', "reason", &reason, "text", "why it is closed"),
		OPTION_TEXT(0, "final-value", &value, "value", "if not that of the last kept try"),
		OPTION_JSON(&json),
		{ 0 },
	};
	const struct syntax syntax = { "experiment close [<options>] [<name>]", options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_auto(Sitting) sitting = { 0 };

	if (!operands)
		return EXIT_USAGE;
	if (choose(&sitting, *operands) && enter(&sitting) &&
	    experiment_close(sitting.experiment, is_blank(reason) ? "Closed by hand." : reason,
			     value, &sitting.err))
		print_closed(sitting.experiment, json);
	return finish(&sitting);
}

int cmd_experiment(char **argv)
{
	static const struct command commands[] = {
		{ "start", start, "measure the baseline, and open an objective" },
		{ "try", try,
		  "keep the change in the work tree if it scores better, else revert it" },
		{ "run", run, "try the changes that a command proposes, in a worktree" },
		{ "report", report, "show what the tries came to" },
		{ "close", close_by_hand, "close an objective by hand" },
		{ 0 },
	};

	return cli_dispatch(argv, "experiment ", commands);
}
