#include <unistd.h>

#include "base/day.h"
#include "cmd/commands.h"
#include "cmd/evidence-submit.h"
#include "knowledge/evidence.h"
#include "knowledge/inventory.h"
#include "knowledge/lesson.h"
#include "knowledge/remark.h"
#include "knowledge/upkeep.h"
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

static void print_items(const char *heading, const cJSON *items)
{
	const cJSON *item;

	if (items->child)
		cli_print("%s\n", heading);
	cJSON_ArrayForEach(item, items)
		print_item(item);
}

static void print_inventory(const cJSON *all)
{
	const cJSON *pending = json_member(all, "pending"), *card;
	const cJSON *cards = json_member(all, "cards");

	print_items("Pending", pending);
	if (cards->child)
		cli_print("%sCards\n", pending->child ? "\n" : "");
	else if (!pending->child)
		cli_print("No evidence\n");
	cJSON_ArrayForEach(card, cards) {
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

	if (!operands)
		return EXIT_USAGE;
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

/* With a `shown` report, it writes only what that report described. */
static cJSON *draw_up(struct repo *repo, const char *name, bool write, const cJSON *shown,
		      GError **err)
{
	g_autoptr(Draft) draft = draft_begin(repo, err);
	g_autoptr(cJSON) report = draft ? evidence_promote(draft, name, err) : NULL;

	if (report && shown && strcmp(json_string(shown, "diff"), json_string(report, "diff"))) {
		error_refuse(err, "the files changed while you were reading; nothing was written");
		return NULL;
	}
	if (!report || (write && !draft_write(draft, err)))
		return NULL;
	cJSON_AddBoolToObject(report, "promoted", write);
	return g_steal_pointer(&report);
}

static void print_promotion(const cJSON *report)
{
	g_autofree char *changes = remarks_format(json_member(report, "changes"), "");

	cli_print("%s%s", json_string(report, "diff"), changes);
	print_items("\nSimilar items that are pending", json_member(report, "similar"));
}

/* The lock is not held while a person reads. */
static bool confirm(struct repo *repo, const char *name, const cJSON *shown, bool may_ask,
		    GError **err)
{
	char answer[8];

	if (!may_ask) {
		error_refuse(err, "nothing was promoted: that is a person's decision");
		return error_hint(err,
				  "run this in a terminal, or give --yes once a person has agreed");
	}
	cli_tell("\nPromote it? [y/N] ");
	if (!fgets(answer, sizeof(answer), stdin) || !schema_word_among(answer, ARGS("y", "yes")))
		return error_refuse(err, "nothing was promoted");
	g_autoptr(cJSON) report = draw_up(repo, name, true, shown, err);
	return report;
}

static int promote(char **argv)
{
	gboolean yes = FALSE, dry_run = FALSE, as_json = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG('y', "yes", &yes, "a person has agreed; do not ask"),
		OPTION_FLAG('n', "dry-run", &dry_run, "only show what would change"),
		OPTION_JSON(&as_json),
		{ 0 }
	};
	const struct syntax syntax = { "evidence promote [-y | -n] [--json] <id>", options, 1, 1 };
	g_auto(GStrv) names = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!names)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(cJSON) report = repo ? draw_up(repo, *names, yes && !dry_run, NULL, &err) : NULL;
	if (!report)
		return cli_fail(err);
	if (as_json)
		cli_print_json(report);
	else
		print_promotion(report);
	bool may_ask = !as_json && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
	if (!dry_run && !yes && !confirm(repo, *names, report, may_ask, &err))
		return cli_fail(err);
	if (!dry_run && !as_json)
		cli_print("Promoted to %s; commit it to share it\n", json_string(report, "path"));
	return 0;
}

static int reject(char **argv)
{
	gboolean as_json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&as_json), { 0 } };
	const struct syntax syntax = { "evidence reject [--json] <id>...", options, 1, ANY_NUMBER };
	g_auto(GStrv) names = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!names)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Draft) draft = repo ? draft_begin(repo, &err) : NULL;
	for (char **name = names; *name && !err; name++)
		evidence_reject(draft, *name, &err);
	if (err || !draft_write(draft, &err))
		return cli_fail(err);

	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON_AddItemToObject(
		json, "rejected",
		cJSON_CreateStringArray((const char *const *)names, (int)g_strv_length(names)));
	if (as_json)
		cli_print_json(json);
	for (char **name = names; *name && !as_json; name++)
		cli_print("Rejected %s\n", *name);
	return 0;
}

/* Returns the lesson as it then is. */
static struct card *log_event(struct repo *repo, const char *name, enum lesson_event event,
			      long day, const char *context, GError **err)
{
	g_autoptr(Draft) draft = draft_begin(repo, err);
	g_autoptr(Card) card = draft ? card_find(draft->files, name, err) : NULL;

	if (card && card->class != CARD_LESSON) {
		error_refuse(err, "'%s' is not a lesson, so it has no history", name);
		return NULL;
	}
	return card && lesson_observe(draft, card, event, day, context ? context : "", err) &&
			       draft_write(draft, err)
		       ? card_find(draft->files, card->path, err)
		       : NULL;
}

static int observe(char **argv)
{
	g_autofree char *context = NULL, *date = NULL;
	gboolean as_json = FALSE;
	const GOptionEntry options[] = {
		OPTION_TEXT('m', "context", &context, "text", "the task or the place"),
		OPTION_TEXT(0, "date", &date, "YYYY-MM-DD", "when, if not today"),
		OPTION_JSON(&as_json),
		{ 0 }
	};
	const struct syntax syntax = {
		"evidence observe [<options>] <lesson> (confirmed | not_applicable | counter_evidence)",
		options, 2, 2
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!operands)
		return EXIT_USAGE;
	int event = schema_word_index(operands[1], event_names);
	long day = date ? day_parse(date) : day_today();
	if (event < 0)
		return cli_usage(&syntax, "'%s' is not an event", operands[1]);
	if (day == NO_DAY || day > day_today())
		return cli_usage(&syntax, "'%s' is not a day that has come", date);
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Card) card =
		repo ? log_event(repo, *operands, (enum lesson_event)event, day, context, &err)
		     : NULL;
	if (!card)
		return cli_fail(err);

	g_autofree char *reason = card->in_force ? lesson_decay(card) : NULL;
	g_autoptr(cJSON) json = cJSON_CreateObject();
	json_add_optional(json, "id", card->id);
	json_add_optional(json, "path", card->path);
	json_add_optional(json, "decayed", reason);
	if (as_json)
		cli_print_json(json);
	else if (reason)
		cli_print("%s is %s; 'git agentera evidence decay' will demote it\n", card->id,
			  reason);
	return 0;
}

static int run_pass(char **argv, cJSON *(*pass)(struct draft *, GError **))
{
	gboolean dry_run = FALSE, as_json = FALSE;
	const GOptionEntry options[] = { OPTION_FLAG('n', "dry-run", &dry_run,
						     "only say what would change"),
					 OPTION_JSON(&as_json),
					 { 0 } };
	g_autofree char *usage = g_strdup_printf("evidence %s [-n] [--json]", argv[0]);
	const struct syntax syntax = { usage, options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	const cJSON *change;

	if (!operands)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Draft) draft = repo ? draft_begin(repo, &err) : NULL;
	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON *changes = draft ? pass(draft, &err) : NULL;
	if (!cJSON_AddItemToObject(json, "changes", changes) ||
	    (!dry_run && !draft_write(draft, &err)))
		return cli_fail(err);

	g_autofree char *text = remarks_format(changes, "Nothing to change\n");
	if (as_json)
		cli_print_json(json);
	else
		cli_print("%s", text);
	cJSON_ArrayForEach(change, changes) {
		if (strcmp(json_string(change, "action"), "stale"))
			continue;
		cli_tell(
			"hint: mend a stale card, then run 'git agentera evidence promote <id>'\n");
		return EXIT_REFUSED;
	}
	return 0;
}

static int decay(char **argv)
{
	return run_pass(argv, upkeep_decay);
}

static int refresh(char **argv)
{
	return run_pass(argv, upkeep_refresh);
}

int cmd_evidence(char **argv)
{
	static const struct command commands[] = {
		{ "submit", evidence_submit_command, "queue a standard, a convention or a lesson" },
		{ "list", list, "show what is pending, and how each card stands" },
		{ "promote", promote, "review an item, and make a card of it" },
		{ "reject", reject, "set items or cards aside" },
		{ "observe", observe, "record that a lesson held, or did not" },
		{ "decay", decay, "demote what is unconfirmed or over budget" },
		{ "refresh", refresh, "read standards and measure conventions again" },
		{ 0 },
	};

	return cli_dispatch(argv, "evidence ", commands);
}
