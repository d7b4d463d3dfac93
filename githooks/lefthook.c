/* Gets back, as jobs of lefthook's, the hooks that it has displaced. */
#include "githooks/hooks.h"
#include "install/hooks-folder.h"

int hook_lefthook(char **argv G_GNUC_UNUSED)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autofree char *program = cli_program_path();

	if (!repo || !hooks_folder_follow_lefthook(&(struct setup){ repo, program }, &err))
		cli_tell("warning: cannot add our hooks to lefthook's: %s\n"
			 "hint: once that is fixed, run 'git agentera init'\n",
			 err->message);
	return 0;
}
