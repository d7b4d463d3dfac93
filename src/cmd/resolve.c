#include "workflow/resolve.h"
#include "cmd/commands.h"
#include "cmd/settlement-report.h"

int cmd_resolve(char **argv)
{
	gboolean force = FALSE;
	const struct syntax syntax = {
		"resolve [--force]",
		(const GOptionEntry[]){
			OPTION_FLAG('f', "force", &force,
				    "discard edits made to the conflicted artifacts"),
			{ 0 } },
		0, 0
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GPtrArray) conflicts = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GError) err = NULL;
	g_auto(Settlement) settlement;

	settlement_init(&settlement);
	if (!operands)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	if (!repo || !resolve(repo, force, &settlement, conflicts, &err))
		return cli_fail(err);
	settlement_report(&settlement, "Resolved");
	for_each_ptr(const char, path, conflicts)
		cli_tell("error: '%s' has a true conflict\n", path);
	if (conflicts->len)
		cli_tell(
			"hint: choose, 'git add' it, and run 'git agentera resolve' again to move the mentions\n");
	return conflicts->len ? EXIT_REFUSED : 0;
}
