#include "cmd/checkpoint.h"
#include "cmd/worktree.h"

/* Takes our own options out of `argv`, and leaves what is for git. */
static void split_arguments(char **argv, GStrvBuilder *ours, GStrvBuilder *gits)
{
	g_strv_builder_add(ours, *argv++);
	for (; *argv && strcmp(*argv, "--"); argv++) {
		bool is_ours = !strcmp(*argv, "-h") || !strcmp(*argv, "--help") ||
			       !strcmp(*argv, "--skill") || g_str_has_prefix(*argv, "--skill=");
		g_strv_builder_add(is_ours ? ours : gits, *argv);
		if (!strcmp(*argv, "--skill") && argv[1])
			g_strv_builder_add(ours, *++argv);
	}
	g_strv_builder_addv(gits, (const char **)argv);
}

static bool has_operand(char **args)
{
	for (; *args; args++)
		if (!strcmp(*args, "-b") || !strcmp(*args, "-B") || !strcmp(*args, "--reason"))
			args += args[1] != NULL;
		else if (**args != '-' || (!strcmp(*args, "--") && args[1]))
			return true;
	return false;
}

int worktree_add(char **argv)
{
	g_autofree char *skill = NULL;
	const GOptionEntry options[] = { OPTION_SKILL(&skill), { 0 } };
	const struct syntax syntax = {
		"worktree add [--skill <name>] [<git-worktree-add-options>] <path> [<commit>]",
		options, 0, 0
	};
	g_autoptr(GStrvBuilder) ours = g_strv_builder_new();
	g_autoptr(GStrvBuilder) gits = g_strv_builder_new();
	g_autoptr(GError) err = NULL;

	g_strv_builder_add_many(gits, "worktree", "add", NULL);
	split_arguments(argv, ours, gits);
	g_auto(GStrv) own = g_strv_builder_end(ours);
	g_auto(GStrv) args = g_strv_builder_end(gits);
	g_auto(GStrv) operands = cli_parse(own, &syntax);
	if (!operands)
		return EXIT_USAGE;
	if (!has_operand(args + 2))
		return cli_usage(&syntax, "the path of the new worktree is missing");

	g_autoptr(Repo) repo = repo_open(&err);
	/* It keeps its turn to the end, so that no worktree starts from half a landing. */
	g_autoptr(Turn) turn = repo ? turn_take(repo, &err) : NULL;
	g_autoptr(Checkpoint) checkpoint = turn ? checkpoint_make_in(turn, skill, &err) : NULL;
	if (!checkpoint)
		return cli_fail(err);
	print_checkpoint(checkpoint, false);
	cli_flush();
	int status = git_run_attached(repo, (const char *const *)args, &err);
	return status < 0 ? cli_fail(err) : status;
}
