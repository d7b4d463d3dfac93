#include "git/branch.h"

#include "git/worktree.h"

#define WRITTEN_PATHS "-r", "-z", "--name-only", "--no-renames", "--diff-filter=d"

struct branch *branch_find(const struct repo *repo, const char *prefix, const char *rest,
			   GError **err)
{
	g_autofree char *ref = g_strconcat(BRANCH_PREFIX, prefix, rest, NULL);
	/* The first character is '*' for the current branch, else a space. */
	g_autofree char *line = git_read_line(
		repo, ARGS("for-each-ref", "--format=%(HEAD)%(worktreepath)", ref), err);

	if (!line)
		return NULL;
	struct branch branch = { .name = g_strdup(ref + strlen(BRANCH_PREFIX)),
				 .exists = *line,
				 .is_here = *line == '*',
				 .worktree = *line && line[1] ? g_strdup(line + 1) : NULL };
	return g_memdup2(&branch, sizeof(branch));
}

void branch_free(struct branch *branch)
{
	g_free(branch->name);
	g_free(branch->worktree);
	g_free(branch);
}

bool branch_check_out(const struct repo *repo, struct branch *branch, const char *folder,
		      GError **err)
{
	branch->worktree = g_strdup(folder);
	return git_run(repo,
		       branch->exists
			       ? ARGS("worktree", "add", "--quiet", folder, branch->name)
			       : ARGS("worktree", "add", "--quiet", "-b", branch->name, folder),
		       err);
}

char *git_empty_tree(const struct repo *repo, GError **err)
{
	return git_read_line(repo, ARGS("hash-object", "-t", "tree", "--stdin"), err);
}

bool head_contains(const struct repo *repo, const char *commit, bool *contains, GError **err)
{
	g_autofree char *ahead =
		git_read_line(repo, ARGS("rev-list", "-1", commit, "^HEAD", "--"), err);

	*contains = ahead && !*ahead;
	return ahead;
}

bool head_move(struct repo *repo, const char *from, const char *to, const char *reason,
	       GError **err)
{
	repo_forget(repo);
	return git_run(repo, ARGS("update-ref", "-m", reason, "HEAD", to, from), err);
}

char *branch_search(const struct repo *repo, const char *base, const char *line, bool any_branch,
		    GError **err)
{
	g_autofree char *grep = g_strdup_printf("--grep=^%s$", line);

	return git_read_line(repo,
			     ARGS("log", "-1", "--no-show-signature", "--basic-regexp", grep,
				  any_branch ? "--format=%S" : "--format=%H", "--ignore-missing",
				  any_branch ? "--branches" : "HEAD", "--not", base, "--"),
			     err);
}

bool branch_delete(const struct repo *repo, const char *name, GError **err)
{
	return git_run(repo, ARGS("branch", "-D", "--", name), err);
}

int head_merge(const struct repo *repo, const char *commit, const char *message, bool forward_only,
	       char **words, GError **err)
{
	return git_converse(repo,
			    ARGS("merge", "--quiet", "--no-squash", "--commit", "--no-autostash",
				 forward_only ? "--ff-only" : "--no-edit", "-m", message, commit),
			    NULL, words, err);
}

int head_rebase(const struct repo *repo, const char *onto, char **words, GError **err)
{
	return git_converse(repo,
			    ARGS("rebase", "--quiet", "--merge", "--no-autostash",
				 "--no-autosquash", "--no-update-refs", onto),
			    NULL, words, err);
}

bool head_abort(const struct repo *repo, const char *command, GError **err)
{
	return git_run(repo, ARGS(command, "--abort"), err);
}

GPtrArray *paths_written(const struct repo *repo, const char *from, const char *to, bool replays,
			 GError **err)
{
	g_autoptr(GPtrArray) paths =
		git_fields(git_read(repo, ARGS("diff-tree", WRITTEN_PATHS, from, to), err));

	if (paths && replays) {
		GPtrArray *more =
			git_fields(git_read(repo,
					    ARGS("log", "--format=", "--no-show-signature",
						 WRITTEN_PATHS, from, "--not", to, "--"),
					    err));
		if (!more)
			return NULL;
		g_ptr_array_extend_and_steal(paths, more);
	}
	return g_steal_pointer(&paths);
}
