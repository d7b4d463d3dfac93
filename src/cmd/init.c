#include "cmd/commands.h"
#include "install/install.h"

static int run(char **argv, const char *usage, bool installing)
{
	gboolean global = FALSE;
	const struct syntax syntax = {
		usage,
		(const GOptionEntry[]){
			OPTION_FLAG(0, "global", &global,
				    "for every clone that you have on this machine"),
			{ 0 } },
		0, 0
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	bool tracked_changed = false;

	if (!operands)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = global ? NULL : repo_open(&err);
	g_autofree char *program = cli_program_path();
	struct setup setup = { repo, program };
	if (err ||
	    !(installing ? install(&setup, &tracked_changed, &err) : uninstall(&setup, &err)))
		return cli_fail(err);
	cli_print("%s the merge driver and the hooks %s %s.\n",
		  installing ? "Installed" : "Removed", installing ? "for" : "from",
		  global ? "your clones" : "this clone");
	if (tracked_changed)
		cli_print("Commit " TRACKED_ATTRIBUTES
			  ", and run 'git agentera init' in each other clone.\n");
	return 0;
}

int cmd_init(char **argv)
{
	return run(argv, "init [--global]", true);
}

int cmd_uninstall(char **argv)
{
	return run(argv, "uninstall [--global]", false);
}
