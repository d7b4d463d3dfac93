#include "settle/repair.h"
#include "cli/settle-report.h"
#include "cmd/commands.h"
#include "edit/transaction.h"
#include "format/lines.h"

static bool print_edits(struct transaction *transaction, GError **err)
{
	for_each_ptr(const char, path, snapshot_edited(transaction->files)) {
		GBytes *old, *new;
		if (!snapshot_read(transaction->before, path, &old, err) ||
		    !snapshot_read(transaction->files, path, &new, err))
			return false;
		g_autofree char *diff =
			lines_diff(path, slice_of_bytes(old), slice_of_bytes(new), err);
		if (!diff)
			return false;
		cli_print("%s", diff);
	}
	return true;
}

int cmd_repair(char **argv)
{
	gboolean dry_run = FALSE;
	const struct syntax syntax = { "repair [--dry-run] [<commit>...]",
				       (const GOptionEntry[]){
					       OPTION_FLAG('n', "dry-run", &dry_run,
							   "show the changes, and make none"),
					       { 0 } },
				       0, ANY_NUMBER };
	g_auto(GStrv) commits = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	g_auto(SettleReport) report;

	settle_report_init(&report);
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Transaction) transaction = repo ? transaction_begin(repo, &err) : NULL;
	if (!transaction || !repair(transaction->files, commits, &report, &err) ||
	    !(dry_run ? print_edits(transaction, &err) : transaction_write(transaction, &err)))
		return cli_fail(err);
	settle_report_tell(&report, dry_run ? "Would repair" : "Repaired");
	if (!report.changed->len && !report.mentions->len)
		cli_tell("Nothing to repair.\n");
	return 0;
}
