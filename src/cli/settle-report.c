#include "cli/settle-report.h"

#include "cli/cli.h"

static void tell_mentions(const struct settle_report *report, enum staleness staleness,
			  const char *heading)
{
	for_each_ptr(const struct stale_mention, mention, report->mentions) {
		if (mention->staleness != staleness)
			continue;
		g_autofree char *move = move_describe(&mention->move);
		cli_tell("%s%s:%u: %s\n", heading, mention->path, mention->where.line, move);
		heading = "";
	}
}

void settle_report_tell(const struct settle_report *report, const char *verb)
{
	/* Each commit of a rebase may have had the same number mended. */
	g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for_each_ptr(const char, merge, report->redone)
		cli_tell(
			"Merged %s again, from its parents; what was edited by hand in that merge is left out\n",
			merge);
	for (guint i = 0; i < report->moves->len; i++) {
		g_autofree char *move =
			move_describe(&g_array_index(report->moves, struct move, i));
		if (g_hash_table_add(told, g_strdup(move)))
			cli_tell("%s\n", move);
	}
	for_each_ptr(const char, commit, report->revived)
		cli_tell("Kept %.12s, which only looked like a commit that was there already\n",
			 commit);
	tell_mentions(report, STALE, "");
	for_each_ptr(const char, path, report->changed)
		cli_tell("%s %s\n", verb, path);
	tell_mentions(
		report, STALE_OR_NOT,
		"warning: check the mentions in these lines, which were left; history cannot tell which entry they mean:\n");
	tell_mentions(
		report, STALE_IF_MENTION,
		"warning: check these lines, which were left; they may mention an entry that has moved:\n");
	if (report->has_stash)
		cli_tell(
			"hint: once your stash is applied, 'git agentera repair' moves its mentions too\n");
	if (report->is_picking)
		cli_tell(
			"warning: mentions of renumbered entries cannot move while git is still picking\n"
			"hint: run 'git agentera resolve' now; or else they move in your next commit\n");
	if (report->is_published)
		cli_tell(
			"warning: mentions of renumbered entries cannot move in a commit that has been pushed or tagged\n"
			"hint: run 'git agentera repair', and commit\n");
}
