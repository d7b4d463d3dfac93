
#include "cmd/evidence.h"
#include "base/day.h"
#include "cmd/commands.h"
#include "features/evidence/evidence.h"
#include "features/evidence/lesson.h"
#include "features/evidence/upkeep.h"
#include "features/learn/remark.h"
#include "memory/schema.h"

static void print_item(const cJSON *item)
{
	const char *kind = json_string(item, "class"), *origin = json_string(item, "origin");

	if (json_string(item, "withheld")) {
		cli_print("  %s  withheld: %s\n", json_string(item, "id"),
			  json_string(item, "withheld"));
		return;
	}
	kind = kind ? kind : json_string(item, "entry_type");
	cli_print("  %s  %s  from %s\n", json_string(item, "id"), kind ? kind : "?",
		  origin ? origin : "agent");
	for (const char *const *key = ARGS("subject", "body", "hypothesis"); *key; key++) {
		g_autofree char *line = slice_on_one_line(slice_of(json_string(item, *key)));
		if (*line)
			cli_print("      %s\n", line);
	}
}

void evidence_print_items(const char *heading, const cJSON *items)
{
	if (items->child)
		cli_print("%s\n", heading);
	for_each_json(item, items)
		print_item(item);
}

static void print_inventory(const cJSON *all)
{
	const cJSON *pending = json_member(all, "pending");
	const cJSON *cards = json_member(all, "cards");

	evidence_print_items("Pending", pending);
	if (cards->child)
		cli_print("%sCards\n", pending->child ? "\n" : "");
	else if (!pending->child)
		cli_print("No evidence\n");
	for_each_json(card, cards) {
		const char *letter = json_string(card, "class"),
			   *reason = json_string(card, "reason");
		cli_print("  %s  %-11s  %s%s%s\n", letter ? letter : "-",
			  json_string(card, "state"), json_string(card, "id"), reason ? ": " : "",
			  reason ? reason : "");
	}
}

static int list(char **argv)
{
	gboolean as_json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&as_json), { 0 } };
	const struct syntax syntax = { "evidence list [--json]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Snapshot) files = repo ? snapshot_of_worktree(repo) : NULL;
	g_autoptr(cJSON) all = files ? inventory(files, &err) : NULL;
	if (!all)
		return cli_fail(err);
	int torn = json_member(all, "unreadable_lines")->valueint;
	if (torn)
		cli_tell("warning: " INTAKE_FOLDER ": passed over %d unreadable line%s\n", torn,
			 plural(torn));
	if (as_json)
		cli_print_json(all);
	else
		print_inventory(all);
	return 0;
}

static bool draw_up_rejection(struct change *change, void *names, GError **err)
{
	cJSON *rejected = cJSON_AddArrayToObject(change->result, "rejected");

	for (char **name = names; *name; name++) {
		if (!evidence_reject(change->transaction, *name, err))
			return false;
		json_append_text(rejected, *name);
		g_string_append_printf(change->said, "Rejected %s\n", *name);
	}
	return true;
}

static int reject(char **argv)
{
	struct change change = { .unchecked = true };
	const GOptionEntry options[] = { OPTION_JSON(&change.json), { 0 } };
	const struct syntax syntax = { "evidence reject [--json] <id>...", options, 1, ANY_NUMBER };
	g_auto(GStrv) names = cli_parse(argv, &syntax);

	return names ? change_run(&change, draw_up_rejection, names) : EXIT_USAGE;
}

struct observation {
	const char *lesson, *context;
	enum lesson_event event;
	long day;
};

static bool draw_up_observation(struct change *change, void *data, GError **err)
{
	const struct observation *seen = data;
	struct transaction *transaction = change->transaction;
	g_autoptr(Card) before = card_find(transaction->files, seen->lesson, err);

	if (!before ||
	    !lesson_observe(transaction, before, seen->event, seen->day, seen->context, err))
		return false;
	g_autoptr(Card) card = card_find(transaction->files, before->path, err);
	if (!card)
		return false;
	g_autofree char *reason = card->in_force ? lesson_decay(card) : NULL;
	cJSON_AddStringToObject(change->result, "id", card->id);
	cJSON_AddStringToObject(change->result, "path", card->path);
	json_add_optional(change->result, "decayed", reason);
	if (reason)
		g_string_printf(change->said,
				"%s is %s; 'git agentera evidence decay' will demote it\n",
				card->id, reason);
	return true;
}

static int observe(char **argv)
{
	g_autofree char *context = NULL, *date = NULL;
	struct change change = { .unchecked = true, .argv = argv };
	const GOptionEntry options[] = {
		OPTION_TEXT('m', "context", &context, "text", "the task or the place"),
		OPTION_TEXT(0, "date", &date, "YYYY-MM-DD", "when, if not today"),
		OPTION_JSON(&change.json),
		{ 0 }
	};
	const struct syntax syntax = {
		"evidence observe [<options>] <lesson> (confirmed | not_applicable | counter_evidence)",
		options, 2, 2
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	int event = schema_word_index(operands[1], event_names);
	long day = date ? day_parse(date) : day_today();
	if (event < 0)
		return cli_usage(&syntax, "'%s' is not an event", operands[1]);
	if (day == NO_DAY || day > day_today())
		return cli_usage(&syntax, "'%s' is not a day that has come", date);
	struct observation seen = { *operands, context ? context : "", (enum lesson_event)event,
				    day };
	return change_run(&change, draw_up_observation, &seen);
}

/* Takes over `remarks`, which is NULL if the pass failed. */
static bool report_pass(struct change *change, cJSON *remarks)
{
	if (!remarks)
		return false;
	cJSON_AddItemToObject(change->result, "changes", remarks);
	remarks_write(remarks, change->said);
	if (!remarks->child)
		g_string_assign(change->said, "Nothing to change\n");
	for_each_json(remark, remarks)
		if (json_member_is(remark, "action", "stale"))
			change->status = EXIT_REFUSED;
	if (change->status)
		change_warn(
			change,
			"hint: fix a stale card, then run 'git agentera evidence promote <id>'");
	return true;
}

static bool draw_up_decay(struct change *change, void *unused G_GNUC_UNUSED, GError **err)
{
	return report_pass(change, upkeep_decay(change->transaction, err));
}

static bool draw_up_refresh(struct change *change, void *unused G_GNUC_UNUSED, GError **err)
{
	return report_pass(change, upkeep_refresh(change->transaction, err));
}

static int run_pass(char **argv, const char *usage, change_fn *draw_up)
{
	struct change change = { .unchecked = true };
	const GOptionEntry options[] = { OPTION_DRY_RUN(&change.dry_run),
					 OPTION_JSON(&change.json),
					 { 0 } };
	const struct syntax syntax = { usage, options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	return operands ? change_run(&change, draw_up, NULL) : EXIT_USAGE;
}

static int decay(char **argv)
{
	return run_pass(argv, "evidence decay [-n] [--json]", draw_up_decay);
}

static int refresh(char **argv)
{
	return run_pass(argv, "evidence refresh [-n] [--json]", draw_up_refresh);
}

int cmd_evidence(char **argv)
{
	static const struct command commands[] = {
		{ "submit", cmd_evidence_submit, "queue a standard, a convention or a lesson" },
		{ "list", list, "show what is pending, and how each card stands" },
		{ "promote", cmd_evidence_promote, "review an item, and make a card of it" },
		{ "reject", reject, "set items or cards aside" },
		{ "observe", observe, "record that a lesson held, or did not" },
		{ "decay", decay, "demote what is unconfirmed or over budget" },
		{ "refresh", refresh, "read standards and measure conventions again" },
		{ 0 },
	};

	return cli_dispatch(argv, "evidence ", commands);
}
