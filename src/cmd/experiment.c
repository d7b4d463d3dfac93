#include "cmd/experiment.h"
#include "cmd/commands.h"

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
	if (!sitting_choose(&sitting, *operands) || !sitting_resume(&sitting) ||
	    !experiment_is_under_way(sitting.experiment, &sitting.err) ||
	    !experiment_try(sitting.experiment, &proposal, &sitting.err))
		return sitting_finish(&sitting);
	g_autofree char *ending = register_describe_ending(sitting.experiment->reg);
	if (json)
		experiment_print_row(sitting.experiment->reg);
	else
		sitting_print_try(&sitting, false);
	if (ending)
		(json ? cli_tell : cli_print)("The run is over: %s.\n", ending);
	return sitting_finish(&sitting);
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
	if (!sitting_choose(&sitting, *operands))
		return sitting_finish(&sitting);
	g_autoptr(Register) reg = register_read(sitting.repo, sitting.name, &sitting.err);
	g_autoptr(Objective) objective = objective_find(sitting.repo, sitting.name, NULL);
	if (reg && register_exists(reg, &sitting.err))
		experiment_print_report(reg, objective && objective->closed, json, sitting.repo);
	return sitting_finish(&sitting);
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
	if (sitting_choose(&sitting, *operands) && sitting_enter(&sitting) &&
	    experiment_close(sitting.experiment, is_blank(reason) ? "Closed by hand." : reason,
			     value, &sitting.err))
		print_closed(sitting.experiment, json);
	return sitting_finish(&sitting);
}

int cmd_experiment(char **argv)
{
	static const struct command commands[] = {
		{ "start", cmd_experiment_start, "measure the baseline, and open an objective" },
		{ "try", try,
		  "keep the change in the work tree if it scores better, else revert it" },
		{ "run", cmd_experiment_run,
		  "try the changes that a command proposes, in a worktree" },
		{ "report", report, "show what the tries came to" },
		{ "close", close_by_hand, "close an objective by hand" },
		{ 0 },
	};

	return cli_dispatch(argv, "experiment ", commands);
}
