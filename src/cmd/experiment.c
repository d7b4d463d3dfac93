#include "features/experiment/experiment.h"
#include "cmd/checkpoint.h"
#include "cmd/commands.h"
#include "features/experiment/report.h"

#define DEFAULT_SECONDS 600
#define NOT_GIVEN G_MININT

/* One command's work on one experiment. A step that returns false has set `err`. */
typedef struct job {
	struct repo *repo;
	char *name;
	struct experiment *experiment;
	GPtrArray *notes;
	GError *err;
} Job;

static void job_leave(struct job *job)
{
	g_clear_pointer(&job->experiment, experiment_free);
	g_clear_pointer(&job->repo, repo_free);
}

static void job_clear(struct job *job)
{
	job_leave(job);
	g_free(job->name);
	g_clear_pointer(&job->notes, g_ptr_array_unref);
	g_clear_error(&job->err);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static bool job_choose(struct job *job, const char *typed)
{
	job->notes = g_ptr_array_new_with_free_func(g_free);
	return (job->repo = repo_open(&job->err)) &&
	       (job->name = experiment_choose(job->repo, typed, &job->err));
}

static bool job_enter(struct job *job)
{
	job->experiment = experiment_open(job->repo, job->name, job->notes, &job->err);
	return job->experiment;
}

/* Opens one that is under way here, and finishes a try that a crash has left. */
static bool job_resume(struct job *job)
{
	return job_enter(job) && experiment_is_here(job->experiment, &job->err) &&
	       experiment_recover(job->experiment, &job->err);
}

static void tell_notes(const struct job *job)
{
	for_each_ptr(const char, note, job->notes)
		cli_tell("%s\n", note);
	g_ptr_array_set_size(job->notes, 0);
}

/* Prints the notes that are left and any error. Returns the exit code. */
static int job_finish(const struct job *job)
{
	tell_notes(job);
	int status = job->err ? cli_fail(job->err) : 0;

	return shell_interruption() ? EXIT_FATAL + shell_interruption() : status;
}

static void print_row(const struct register_ *reg)
{
	g_autoptr(cJSON) json = row_to_json(reg, register_last(reg));

	cli_print_json(json);
}

/* With `aside` it goes to stderr, and leaves stdout to the JSON. */
static void print_try(const struct job *job, bool aside)
{
	const struct register_ *reg = job->experiment->reg;
	g_autofree char *lines = report_try(reg, register_last(reg));

	tell_notes(job);
	(aside ? cli_tell : cli_print)("%s", lines);
	cli_flush();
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
	g_autofree char *where = objective_where(experiment->objective);

	cli_print("Started %s with a baseline score of %s; --max %u%s%s.\n", reg->name,
		  score_spell(register_last(reg)->verdict.score).text, reg->terms.max_tries,
		  signal ? ", or until " : "", signal ? signal : "");
	cli_print("Objective: %s\nRegister:  %s\n", where, reg->path);
	for_each_ptr(const char, path, reg->terms.guarded)
		cli_print("Protected: %s\n", path);
}

/* NULL if the options make sound terms. */
static const char *fault_of_terms(const char *command, int max, int seconds, const char *target,
				  int max_reverts)
{
	if (is_blank_text(command))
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
	g_auto(Job) job = { 0 };

	const char *fault = fault_of_terms(command, max, seconds, target, max_reverts);
	if (fault)
		return cli_usage(&syntax, "%s", fault);
	if (!job_choose(&job, *operands) ||
	    !guard_typed_paths(job.repo, protect, guarded, &job.err) || !job_enter(&job))
		return job_finish(&job);
	struct terms terms = { .command = command,
			       .folder = job.repo->prefix,
			       .seconds = (unsigned)seconds,
			       .max_tries = (unsigned)max,
			       .max_reverts = (unsigned)MAX(max_reverts, 0),
			       .target = target ? score_parse(target) : NAN,
			       .guarded = guarded };
	if (!experiment_start(job.experiment, &terms, &(struct purpose){ description, why },
			      &job.err))
		return job_finish(&job);
	if (json)
		print_row(job.experiment->reg);
	else
		print_start(job.experiment);
	return job_finish(&job);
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
	g_auto(Job) job = { 0 };

	if (is_blank_text(label))
		return cli_usage(&syntax, "a try needs a label: -m <label>");
	struct proposal proposal = { label, is_blank_text(hypothesis) ? NULL : hypothesis, false };
	if (!job_choose(&job, *operands) || !job_resume(&job) ||
	    !experiment_is_under_way(job.experiment, &job.err) ||
	    !experiment_try(job.experiment, &proposal, &job.err))
		return job_finish(&job);
	g_autofree char *ending = register_describe_ending(job.experiment->reg);
	if (json)
		print_row(job.experiment->reg);
	else
		print_try(&job, false);
	if (ending)
		(json ? cli_tell : cli_print)("The run is over: %s.\n", ending);
	return job_finish(&job);
}

static bool make_worktree(struct job *job, struct branch *branch, const char *path, bool quiet)
{
	g_autofree char *folder = path ? g_canonicalize_filename(path, NULL)
				       : g_strconcat(job->repo->top, "-", job->name, NULL);

	if (!branch->exists &&
	    (!job_resume(job) || !experiment_is_under_way(job->experiment, &job->err)))
		return false;
	g_autoptr(Turn) turn = turn_take(job->repo, &job->err);
	g_autoptr(Checkpoint) checkpoint =
		turn ? checkpoint_make(turn, "optimera", false, &job->err) : NULL;
	if (!checkpoint)
		return false;
	print_checkpoint(checkpoint, quiet);
	return branch_check_out(job->repo, branch, folder, &job->err) ||
	       error_hint(&job->err, "--worktree gives it another place");
}

/* Leaves `job` in the experiment's worktree, which it makes if there is none. */
static bool move_to_worktree(struct job *job, const char *path, bool quiet)
{
	g_autoptr(Branch) branch =
		branch_find(job->repo, EXPERIMENT_BRANCHES, job->name, &job->err);

	if (!branch || (!branch->worktree && !make_worktree(job, branch, path, quiet)))
		return false;
	job_leave(job);
	job->repo = repo_open_at(branch->worktree, &job->err);
	if (!job->repo)
		return error_hint(&job->err, "if the worktree is gone, run 'git worktree prune'");
	cli_tell("Working in %s, on %s\n", job->repo->top, branch->name);
	return job_resume(job);
}

static bool loop(struct job *job, const char *command, unsigned seconds, bool json)
{
	struct experiment *experiment = job->experiment;

	if (register_ending(experiment->reg))
		return true;
	if (!experiment_is_under_way(experiment, &job->err) ||
	    !experiment_verify(experiment, &job->err))
		return false;
	tell_notes(job);
	while (!register_ending(experiment->reg) && !shell_interruption()) {
		if (!experiment_propose(experiment, command, seconds, &job->err))
			return false;
		print_try(job, json);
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
	g_auto(Job) job = { 0 };

	if (is_blank_text(command) || seconds < 0)
		return cli_usage(&syntax, seconds < 0 ? "--timeout cannot be negative"
						      : "--propose is required");
	if (!job_choose(&job, *operands) || !move_to_worktree(&job, path, json))
		return job_finish(&job);
	g_autofree char *quoted = g_shell_quote(job.repo->top);
	if (!loop(&job, command, (unsigned)seconds, json)) {
		error_hint(&job.err, "fix that in %s, and run the same command to continue",
			   quoted);
		return job_finish(&job);
	}
	cli_print("%s", json ? "" : "\n");
	print_report(job.experiment->reg, job.experiment->objective->closed, json, NULL);
	strings_add(job.notes, "hint: to take the result: git agentera worktree land %s", quoted);
	return job_finish(&job);
}

static int report(char **argv)
{
	gboolean json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&json), { 0 } };
	const struct syntax syntax = { "experiment report [--json] [<name>]", options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_auto(Job) job = { 0 };

	if (!job_choose(&job, *operands))
		return job_finish(&job);
	g_autoptr(Register) reg = register_read(job.repo, job.name, &job.err);
	/* The report needs only the register, so a broken objective does not withhold it. */
	g_autoptr(Objective) objective = reg ? objective_find(job.repo, reg, NULL) : NULL;
	if (reg && register_exists(reg, &job.err))
		print_report(reg, objective && objective->closed, json, job.repo);
	return job_finish(&job);
}

static void print_closed(const struct experiment *experiment, bool json)
{
	g_autoptr(cJSON) result = cJSON_CreateObject();
	g_autofree char *where = objective_where(experiment->objective);

	cJSON_AddStringToObject(result, "name", experiment->reg->name);
	cJSON_AddStringToObject(result, "objective", where);
	cJSON_AddTrueToObject(result, "closed");
	if (json)
		cli_print_json(result);
	else
		cli_print("Closed %s\n", where);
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
	g_auto(Job) job = { 0 };

	if (job_choose(&job, *operands) && job_enter(&job) &&
	    experiment_close(job.experiment, is_blank_text(reason) ? "Closed by hand." : reason,
			     value, &job.err))
		print_closed(job.experiment, json);
	return job_finish(&job);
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
