#include "cmd/settlement-report.h"

#include "cmd/cli.h"
#include "merge/merge.h"

void settlement_report(const struct settlement *settlement, const char *verb)
{
	for (guint i = 0; i < settlement->moves->len; i++) {
		g_autofree char *move =
			move_describe(&g_array_index(settlement->moves, struct move, i));
		cli_tell("%s\n", move);
	}
	for_each_ptr(const char, path, settlement->changed)
		cli_tell("%s %s\n", verb, path);
	for_each_ptr(const char, path, settlement->doubts)
		cli_tell(
			"warning: %s: both sides wrote the same mention, and meant different entries\n",
			path);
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
