#include "cli/settle-report.h"

#include "cli/cli.h"
#include "merge/merge.h"

void settlement_report(const struct settlement *settlement, const char *verb)
{
	/* Each commit of a rebase may have had the same repeat mended. */
	g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (guint i = 0; i < settlement->moves->len; i++) {
		g_autofree char *move =
			move_describe(&g_array_index(settlement->moves, struct move, i));
		if (g_hash_table_add(told, g_strdup(move)))
			cli_tell("%s\n", move);
	}
	for_each_ptr(const char, commit, settlement->revived)
		cli_tell("Kept %.12s, which only looked like a commit that was there already\n",
			 commit);
	for_each_ptr(const char, path, settlement->changed)
		cli_tell("%s %s\n", verb, path);
	for_each_ptr(const char, path, settlement->doubts)
		cli_tell(
			"warning: %s: check the mentions in text that both sides wrote, or that was edited by hand; they were left as they are\n",
			path);
	if (settlement->has_stash)
		cli_tell(
			"hint: once your stash is applied, 'git agentera repair' moves its mentions too\n");
	if (settlement->postponed)
		cli_tell(
			"warning: mentions of renumbered entries cannot move while git is still picking\n"
			"hint: run 'git agentera resolve' now; or else they move in your next commit\n");
	if (settlement->mentions->len)
		cli_tell(
			"warning: these lines mention an entry that has moved, and were not edited:\n");
	for_each_ptr(const char, mention, settlement->mentions)
		cli_tell("%s\n", mention);
}
