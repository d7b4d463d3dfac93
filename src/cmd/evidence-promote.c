#include "cmd/evidence.h"
#include "features/evidence/evidence.h"
#include "features/learn/remark.h"
#include "memory/schema.h"

#include <stdio.h>
#include <unistd.h>

/* With a `shown` report, it writes only what that report described. */
static cJSON *draw_up(struct repo *repo, const char *name, bool write, const cJSON *shown,
		      GError **err)
{
	g_autoptr(Transaction) transaction = transaction_begin(repo, err);
	g_autoptr(cJSON) report = transaction ? evidence_promote(transaction, name, err) : NULL;

	if (report && shown && strcmp(json_string(shown, "diff"), json_string(report, "diff"))) {
		error_refuse(err, "the files changed while you were reading; nothing was written");
		return NULL;
	}
	if (!report || (write && !transaction_write(transaction, err)))
		return NULL;
	cJSON_AddBoolToObject(report, "promoted", write);
	return g_steal_pointer(&report);
}

static void print_promotion(const cJSON *report)
{
	g_autoptr(GString) text = g_string_new(json_string(report, "diff"));

	remarks_write(json_member(report, "changes"), text);
	cli_print("%s", text->str);
	evidence_print_items("\nSimilar items that are pending", json_member(report, "similar"));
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

int cmd_evidence_promote(char **argv)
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
