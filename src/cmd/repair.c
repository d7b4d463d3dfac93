#include "settle/repair.h"
#include "cli/settle-report.h"
#include "cmd/commands.h"
#include "edit/changelog.h"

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
	g_autoptr(GPtrArray) late = g_ptr_array_new_with_free_func(g_free);
	g_auto(SettleReport) report;

	settle_report_init(&report);
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Transaction) transaction = repo ? transaction_begin(repo, &err) : NULL;
	if (!transaction || !repair(transaction->files, commits, &report, &err) ||
	    !changelog_move_late(transaction, late, &err) ||
	    !settle_write_or_show(transaction, dry_run, &err))
		return cli_fail(err);
	for_each_ptr(const char, line, late)
		cli_tell("Not in the release: %s\n", line);
	settle_report_changes(&report, transaction->files);
	settle_report_tell(&report, dry_run ? "Would repair" : "Repaired");
	if (!report.changed->len && !report.mentions->len)
		cli_tell("Nothing to repair.\n");
	return 0;
}
