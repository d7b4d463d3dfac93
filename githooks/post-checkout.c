/*
 * Sees that a new worktree has the hooks, and warns if it lacks memory that is not committed. After
 * a switch, it warns of the uncommitted mentions whose entries have other numbers now.
 */
#include "cli/settle-report.h"
#include "git/caller.h"
#include "githooks/hooks.h"
#include "install/relay.h"
#include "settle/new-head.h"
#include "worktree/checkpoint.h"

/* Git tells the hook only of the new worktree, but is itself still in the old one. */
static char *find_source(const struct repo *repo)
{
	char *folder = caller_other_folder(repo);

	return folder ? folder : g_path_get_dirname(repo->common_dir);
}

static void warn(const struct repo *source, const GPtrArray *paths)
{
	cli_tell("warning: the new worktree lacks memory that is uncommitted in '%s':\n",
		 source->top);
	for_each_ptr(const char, path, paths)
		cli_tell("  %s\n", path);
	cli_tell(
		"hint: run 'git agentera checkpoint' there, and merge that commit into the new worktree\n"
		"hint: 'git agentera worktree add' makes the checkpoint first\n");
}

static void mend_hooks(struct repo *repo)
{
	g_autoptr(GError) err = NULL;
	g_autofree char *program = cli_program_path();

	if (!relay_follow_move(&(struct setup){ repo, program }, &err))
		cli_tell("warning: no hook runs in the new worktree: %s\n"
			 "hint: once that is fixed, run 'git agentera init'\n",
			 err->message);
}

static void after_switch(struct repo *repo, const char *old_head)
{
	g_autoptr(GError) err = NULL;
	g_auto(SettleReport) report;

	settle_report_init(&report);
	if (settle_after_switch(repo, old_head, &report, &err))
		settle_report_tell(&report, "Settled");
	else
		cli_tell("warning: cannot look for the mentions of renumbered entries: %s\n",
			 err->message);
}

static void after_new_worktree(struct repo *repo)
{
	mend_hooks(repo);

	g_autofree char *folder = find_source(repo);
	g_autoptr(Repo) source = repo_open_at(folder, NULL);
	if (!source || strcmp(source->common_dir, repo->common_dir) ||
	    !strcmp(source->top, repo->top))
		return;
	/* A TODO.md or a changelog alone does not make a project ours. */
	g_autofree char *memory = g_build_filename(source->top, MEMORY_FOLDER, NULL);
	g_autoptr(GPtrArray) paths = g_file_test(memory, G_FILE_TEST_IS_DIR)
					     ? checkpoint_pending(source, NULL, NULL)
					     : NULL;
	if (paths && paths->len)
		warn(source, paths);
}

/* Git takes its exit status for that of the checkout. */
int hook_post_checkout(char **argv)
{
	g_autoptr(Repo) repo = argv[1] ? repo_open(NULL) : NULL;

	/* Only a clone and a new worktree come from no commit. */
	if (repo && argv[1][strspn(argv[1], "0")])
		after_switch(repo, argv[1]);
	else if (repo && strcmp(repo->git_dir, repo->common_dir))
		after_new_worktree(repo);
	return 0;
}
