#include "cmd/experiment.h"

#include <math.h>

#define DEFAULT_SECONDS 600
#define NOT_GIVEN G_MININT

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

int cmd_experiment_start(char **argv)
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
	if (!sitting_choose(&sitting, *operands) ||
	    !guard_typed_paths(sitting.repo, protect, guarded, &sitting.err) ||
	    !sitting_enter(&sitting))
		return sitting_finish(&sitting);
	struct terms terms = { .command = command,
			       .folder = sitting.repo->prefix,
			       .seconds = (unsigned)seconds,
			       .max_tries = (unsigned)max,
			       .max_reverts = (unsigned)MAX(max_reverts, 0),
			       .target = target ? score_parse(target) : NAN,
			       .guarded = guarded };
	if (!experiment_start(sitting.experiment, &terms, &(struct purpose){ description, why },
			      &sitting.err))
		return sitting_finish(&sitting);
	if (json)
		experiment_print_row(sitting.experiment->reg);
	else
		print_start(sitting.experiment);
	return sitting_finish(&sitting);
}
