#include "cmd/commands.h"
#include "git/config.h"
#include "install/diagnose.h"
#include "install/install.h"

static int set_up(const struct setup *setup)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
	struct installation done = { .found = found, .notes = notes };

	if (!install(setup, &done, &err))
		return cli_fail(err);
	cli_print("Installed the merge driver%s for %s.\n", done.has_hooks ? " and the hooks" : "",
		  setup->repo ? "this clone" : "your clones");
	if (setup->repo && repo_is_bare(setup->repo))
		cli_print("Installed the pre-receive hook, which checks each push.\n");
	if (!setup->repo && !done.has_hooks)
		cli_print("Before git 2.54, the hooks need 'git agentera init' in each clone.\n");
	for_each_ptr(const char, line, found)
		cli_print("%s\n", line);
	if (done.tracked_changed)
		cli_print("Commit " TRACKED_ATTRIBUTES
			  "%s, and run 'git agentera init' in each other clone.\n",
			  found->len ? " and " TRACKED_CONFIG : "");
	if (setup->repo && done.has_hooks) {
		repo_forget(setup->repo);
		g_ptr_array_extend_and_steal(done.notes, diagnose_hooks(setup->repo));
	}
	for_each_ptr(const char, note, done.notes)
		cli_tell("warning: %s\n", note);
	return 0;
}

static int take_out(const struct setup *setup)
{
	g_autoptr(GError) err = NULL;

	if (!uninstall(setup, &err))
		return cli_fail(err);
	cli_print("Removed the merge driver and the hooks from %s.\n",
		  setup->repo ? "this clone" : "your clones");
	return 0;
}

static int run(char **argv, const char *usage, int (*job)(const struct setup *))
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
	g_autoptr(Repo) repo = global ? NULL : repo_open(&err);
	g_autofree char *program = cli_program_path();
	return err ? cli_fail(err) : job(&(struct setup){ repo, program });
}

int cmd_init(char **argv)
{
	return run(argv, "init [--global]", set_up);
}

int cmd_uninstall(char **argv)
{
	return run(argv, "uninstall [--global]", take_out);
}
