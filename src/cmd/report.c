#include "base/file.h"
#include "cli/change.h"
#include "cmd/commands.h"
#include "features/agent/bypass.h"
#include "features/agent/envelope.h"
#include "features/agent/signal.h"
#include "features/agent/summary.h"
#include "format/text.h"
#include "git/changes.h"
#include "memory/capability.h"

typedef cJSON *check_fn(struct slice plain, const char *path, GPtrArray *findings);

static const char *input_name(const char *operand)
{
	return !operand || !strcmp(operand, "-") ? "<stdin>" : operand;
}

static GBytes *read_input(const char *operand, GError **err)
{
	g_autoptr(GBytes) saved = cli_read_file(operand ? operand : "-", err);
	struct text_form form;
	GBytes *plain = saved ? text_to_plain(saved, &form, err) : NULL;
	if (saved && !plain)
		error_in_file(err, input_name(operand));
	return plain;
}

static int print_findings(cJSON *said, GPtrArray *findings, bool as_json)
{
	bool valid = !findings_count(findings, LEVEL_ERROR);

	findings_sort(findings);
	if (as_json) {
		cJSON_AddBoolToObject(said, "valid", valid);
		cJSON_AddItemToObject(said, "findings", findings_to_json(findings));
		cli_print_json(said);
	} else {
		g_autofree char *text = findings_format(findings, LEVEL_WARNING);
		cli_tell("%s", text);
	}
	return valid ? 0 : EXIT_REFUSED;
}

static int check_input(check_fn *check, const char *operand, bool as_json)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) text = read_input(operand, &err);
	g_autoptr(GPtrArray) findings = findings_new();

	if (!text)
		return cli_fail(err);
	g_autoptr(cJSON) said = check(slice_of_bytes(text), input_name(operand), findings);
	return print_findings(said, findings, as_json);
}

/* What is written goes through the same check as what is read. */
static int print_signal(const struct signal *signal, bool as_json)
{
	g_autofree char *text = signal_render(signal);
	g_autoptr(GPtrArray) findings = findings_new();
	g_autoptr(cJSON) said = signal_check(slice_of(text), "", findings);

	for_each_ptr(const struct finding, finding, findings)
		cli_tell("%s: %s\n", level_name(finding->level), finding->message);
	if (findings_count(findings, LEVEL_ERROR)) {
		cli_tell("hint: see 'git agentera report %s -h'\n", signal->status);
		return EXIT_REFUSED;
	}
	cJSON_AddStringToObject(said, "text", text);
	if (as_json)
		cli_print_json(said);
	else
		cli_print("%s", text);
	return 0;
}

static int report_status(char **argv)
{
	g_auto(GStrv) concerns = NULL, blocked = NULL, needs = NULL, tried = NULL;
	gboolean as_json = FALSE;
	const GOptionEntry options[] = {
		OPTION_LIST(0, "concern", &concerns, "text", "what the user should know"),
		OPTION_LIST(0, "blocked", &blocked, "text", "what is in the way"),
		OPTION_LIST(0, "needs", &needs, "text", "what it takes to go on"),
		OPTION_LIST(0, "tried", &tried, "text", "what was attempted"),
		OPTION_JSON(&as_json),
		{ 0 },
	};
	const struct syntax syntax = {
		"report complete <capability> <summary>\n"
		"report flagged <capability> <summary> --concern <text>...\n"
		"report stuck <capability> <summary> --blocked <text> --tried <text>\n"
		"report waiting <capability> <summary> --needs <text> [--tried <text>]",
		options, 2, 2
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	if (!capability_named(operands[0])) {
		g_autofree char *known = capability_names();
		return cli_usage(&syntax, "'%s' is not one of %s", operands[0], known);
	}
	return print_signal(
		&(struct signal){
			operands[0], argv[0], operands[1], { concerns, blocked, needs, tried } },
		as_json);
}

static int report_check(char **argv)
{
	gboolean as_json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&as_json), { 0 } };
	const struct syntax syntax = { "report check [--json] [<file>]", options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	return operands ? check_input(signal_check, *operands, as_json) : EXIT_USAGE;
}

static int report_envelope(char **argv)
{
	gboolean body = FALSE, as_json = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG(0, "body", &body, "check the body that comes with an envelope"),
		OPTION_JSON(&as_json),
		{ 0 },
	};
	const struct syntax syntax = { "report envelope [--body] [--json] [<file>]", options, 0,
				       1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	return check_input(body ? envelope_check_body : envelope_check, *operands, as_json);
}

static int report_summary(char **argv)
{
	gboolean nine = FALSE, as_json = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG(0, "nine", &nine, "refuse any form but that of nine sections"),
		OPTION_JSON(&as_json),
		{ 0 },
	};
	const struct syntax syntax = { "report summary [--nine] [--json] [<file>]", options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	g_autoptr(GBytes) text = read_input(*operands, &err);
	if (!text)
		return cli_fail(err);
	g_autoptr(Repo) repo = repo_open(NULL);
	g_autoptr(GPtrArray) findings = findings_new();
	struct summary_context context = { repo, nine ? SUMMARY_NINE : 0 };
	g_autoptr(cJSON) said = summary_check(&context, slice_of_bytes(text), input_name(*operands),
					      findings, &err);
	return said ? print_findings(said, findings, as_json) : cli_fail(err);
}

static GPtrArray *uncommitted_files(const struct repo *repo, GError **err)
{
	g_autoptr(GPtrArray) changes = changes_in_worktree(repo, ARGS("--", ":!" BYPASS_LOG), err);

	if (!changes)
		return NULL;
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	for_each_ptr(const struct file_change, change, changes)
		g_ptr_array_add(paths, g_strdup(change->path));
	return paths;
}

struct bypass_request {
	struct bypass bypass;
	char **paths;
};

static bool draw_up_bypass(struct change *change, void *data, GError **err)
{
	const struct bypass_request *request = data;
	struct repo *repo = change->transaction->repo;
	g_autoptr(GPtrArray) files = *request->paths ? cli_locate(repo, request->paths, err)
						     : uncommitted_files(repo, err);
	struct bypass bypass = request->bypass;

	bypass.files = files;
	if (!files || !change_set_result(change, bypass_append(change->transaction, &bypass, err)))
		return false;
	g_string_printf(change->said, "User-Accepted Bypass: yes — %s\n",
			json_string(change->result, "user_reason"));
	return true;
}

static int report_bypass(char **argv)
{
	g_autofree char *command = NULL, *reason = NULL, *session = NULL;
	struct change change = { .unchecked = true, .argv = argv };
	const GOptionEntry options[] = {
		OPTION_TEXT(0, "command", &command, "name", "the command whose pass was accepted"),
		OPTION_TEXT(0, "reason", &reason, "text", "the user's own words"),
		OPTION_TEXT(0, "session", &session, "id", "the runtime's session"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = {
		"report bypass --command <name> --reason <text> [--session <id>] [<path>...]",
		options, 0, ANY_NUMBER
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	if (!command || !*command || !reason)
		return cli_usage(&syntax, "--command and --reason are both required");
	struct bypass_request request = { { command, reason, session, NULL }, operands };
	return change_run(&change, draw_up_bypass, &request);
}

int cmd_report(char **argv)
{
	static const struct command commands[] = {
		{ "complete", report_status, "say that the work is done" },
		{ "flagged", report_status, "say that it is done, with concerns" },
		{ "stuck", report_status, "say that something blocks it" },
		{ "waiting", report_status, "say that it needs an answer" },
		{ "check", report_check, "check the exit signal in a message" },
		{ "envelope", report_envelope, "check what a subagent hands back" },
		{ "summary", report_summary, "check an iteration summary" },
		{ "bypass", report_bypass, "log that the user accepted a pass of low confidence" },
		{ 0 },
	};

	return cli_dispatch(argv, "report ", commands);
}
