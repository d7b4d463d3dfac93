#include "features/experiment/branch.h"

#include "git/worktree-list.h"

struct branch *branch_find(const struct repo *repo, const char *experiment, GError **err)
{
	g_autofree char *ref = g_strconcat("refs/heads/experiment/", experiment, NULL);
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

bool branch_refuse_elsewhere(const struct repo *repo, const char *experiment, GError **err)
{
	g_autoptr(Branch) branch = branch_find(repo, experiment, err);

	if (!branch || !branch->exists || branch->is_here)
		return branch;
	error_refuse(err, "the tries of '%s' are on the branch '%s'", experiment, branch->name);
	if (!branch->worktree)
		return error_hint(err, "merge that branch and delete it, or switch to it");
	g_autofree char *quoted = g_shell_quote(branch->worktree);
	return error_hint(err, "work there, or bring them here: git agentera worktree land %s",
			  quoted);
}

bool branch_check_out(const struct repo *repo, struct branch *branch, const char *path,
		      GError **err)
{
	g_autofree char *folder =
		path ? g_canonicalize_filename(path, NULL)
		     : g_strconcat(repo->top, "-", strchr(branch->name, '/') + 1, NULL);

	if (!git_run(repo,
		     branch->exists
			     ? ARGS("worktree", "add", "--quiet", folder, branch->name)
			     : ARGS("worktree", "add", "--quiet", "-b", branch->name, folder),
		     err))
		return error_hint(err, "--worktree gives it another place");
	branch->exists = true;
	branch->worktree = g_steal_pointer(&folder);
	return true;
}
