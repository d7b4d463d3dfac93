#include "history/diff.h"
#include "cli/diff-page.h"
#include "cmd/commands.h"
#include "git/worktree-list.h"

/* Without a name it is HEAD, which may be unborn. */
static struct snapshot *open_commit(struct repo *repo, const char *name, GError **err)
{
	if (!name || !*name)
		return snapshot_of_commit(repo, "HEAD");
	g_autoptr(Commit) commit = commit_read(repo, name, err);
	return commit ? snapshot_of_commit(repo, commit->id.hex) : NULL;
}

/* "A..B" is A and B; in "A...B" their merge base stands for A. */
static char **split_range(struct repo *repo, char **operands, GError **err)
{
	if (!operands[0] || operands[1] || !strstr(operands[0], ".."))
		return g_strdupv(operands);
	if (!strstr(operands[0], "..."))
		return g_strsplit(operands[0], "..", 2);
	g_auto(GStrv) ends = g_strsplit(operands[0], "...", 2);
	g_autoptr(Commit) left = commit_read(repo, *ends[0] ? ends[0] : "HEAD", err);
	g_autoptr(Commit) right = left ? commit_read(repo, *ends[1] ? ends[1] : "HEAD", err) : NULL;
	if (!right)
		return NULL;
	g_autofree char *base = git_merge_base(repo, left->id.hex, right->id.hex, err);
	return base ? g_strdupv((char **)ARGS(base, right->id.hex)) : NULL;
}

static GPtrArray *compare(struct repo *repo, char **operands, bool staged, GPtrArray *faults,
			  GError **err)
{
	g_auto(GStrv) ends = split_range(repo, operands, err);
	g_autoptr(Snapshot) before = ends ? open_commit(repo, ends[0], err) : NULL;
	g_autoptr(Snapshot) after = NULL;

	if (!before)
		return NULL;
	if (ends[0] && ends[1])
		after = open_commit(repo, ends[1], err);
	else
		after = staged ? snapshot_of_index(repo, err) : snapshot_of_worktree(repo);
	return after ? diff_snapshots(before, after, faults, err) : NULL;
}

int cmd_diff(char **argv)
{
	gboolean staged = FALSE, json = FALSE;
	const GOptionEntry options[] = { OPTION_FLAG(0, "staged", &staged,
						     "compare with the index, not the work tree"),
					 OPTION_JSON(&json),
					 { 0 } };
	const struct syntax syntax = { "diff [--staged] [--json] [<commit>]\n"
				       "diff [--json] <commit> <commit>\n"
				       "diff [--json] <commit>...<commit>",
				       options, 0, 2 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
	g_autoptr(GError) err = NULL;

	if (staged && operands[0] && (operands[1] || strstr(operands[0], "..")))
		return cli_usage(&syntax, "--staged takes at most one commit");
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(GPtrArray) differences =
		repo ? compare(repo, operands, staged, faults, &err) : NULL;
	if (!differences)
		return cli_fail(err);
	for_each_ptr(const GError, fault, faults)
		cli_tell("error: cannot compare %s\n", fault->message);
	if (json) {
		g_autoptr(cJSON) result = differences_to_json(differences);
		cli_print_json(result);
	} else {
		g_autoptr(Page) page = page_new_unbounded();
		differences_render(differences, page);
		cli_print_page(page, repo);
	}
	return faults->len ? EXIT_REFUSED : 0;
}
