/* Removing a worktree and its branch once they hold nothing that HEAD lacks. */
#include "git/trunk.h"
#include "workflow/carry.h"
#include "workflow/land-steps.h"

/* Whether HEAD has `commit` among its ancestors. */
static bool has_arrived(struct repo *home, const char *commit, bool *arrived, GError **err)
{
	g_autofree char *ahead =
		git_read_line(home, ARGS("rev-list", "-1", commit, "^HEAD", "--"), err);

	*arrived = ahead && !*ahead;
	return ahead;
}

static bool remove_worktree(const struct land_job *job, GError **err)
{
	const char *path = job->source->path;
	g_autofree char *head =
		job->side ? git_read_line(job->side, ARGS("rev-parse", "HEAD"), err) : NULL;
	bool arrived = true;

	if (job->side && (!head || !has_arrived(job->home, head, &arrived, err)))
		return false;
	if (!arrived)
		return error_refuse(err, "it has gained commits since");
	return (!job->side || carry_ignored(job->side, job->home, job->landing->carried, err)) &&
	       git_run(job->home,
		       ARGS("-c", "status.showUntrackedFiles=all", "worktree", "remove", path),
		       err);
}

/* `git branch -d` would ask about the branch's upstream, not about HEAD. */
static bool remove_branch(const struct land_job *job, GError **err)
{
	const char *name = sibling_name(job->source);
	const struct trunk *trunk = trunk_of(job->home, err);
	bool arrived;

	if (!trunk || !has_arrived(job->home, job->source->branch, &arrived, err))
		return false;
	if (!arrived || !g_strcmp0(trunk->name, name))
		return true;
	job->landing->branch_removed = git_run(job->home, ARGS("branch", "-D", "--", name), err);
	return job->landing->branch_removed;
}

static bool is_listed(const struct land_job *job)
{
	for_each_ptr(const struct sibling, sibling, job->siblings)
		if (!strcmp(sibling->path, job->source->path))
			return true;
	return false;
}

bool land_clear_away(const struct land_job *job, GError **err)
{
	trunk_prepare(job->home);
	if (is_listed(job) && !remove_worktree(job, err)) {
		g_prefix_error(err, "'%s' has landed, but stays: ", job->source->path);
		return false;
	}
	job->landing->removed = true;
	if (!job->source->branch || remove_branch(job, err))
		return true;
	g_prefix_error(err,
		       "'%s' has landed and is removed, but its branch stays: ", job->source->path);
	return false;
}
