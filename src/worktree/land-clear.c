/* Removing a worktree and its branch once they hold nothing that HEAD lacks. */
#include "base/day.h"
#include "git/trunk.h"
#include "worktree/ignored.h"
#include "worktree/land-steps.h"

/* Whether HEAD has `commit` among its ancestors. */
static bool has_arrived(struct repo *home, const char *commit, bool *arrived, GError **err)
{
	g_autofree char *ahead =
		git_read_line(home, ARGS("rev-list", "-1", commit, "^HEAD", "--"), err);

	*arrived = ahead && !*ahead;
	return ahead;
}

static void tell_of_aside(const struct land_job *job, const struct aside *aside)
{
	g_autofree char *list = strings_list(aside->paths);

	g_string_append_printf(job->landing->said,
			       "note: no commit holds these files of '%s':%s\n"
			       "note: they are kept until %s in '%s'\n",
			       job->source->path, list, day_format(aside->last_day).text,
			       aside->folder);
}

static bool remove_worktree(const struct land_job *job, GError **err)
{
	const char *const *remove = ARGS("-c", "status.showUntrackedFiles=all", "worktree",
					 "remove", job->source->path);
	bool arrived;

	if (!job->side)
		return git_run(job->home, remove, err);
	g_autofree char *head = git_read_line(job->side, ARGS("rev-parse", "HEAD"), err);
	if (!head || !has_arrived(job->home, head, &arrived, err))
		return false;
	if (!arrived)
		return error_refuse(err, "it has gained commits since");
	g_autoptr(Aside) aside = carry_ignored(job->side, job->home, job->landing->carried, err)
					 ? aside_take(job->side, err)
					 : NULL;
	if (!aside)
		return false;
	bool removed = git_run(job->home, remove, err);
	if (!removed && worktree_exists(job->source)) {
		aside_give_back(aside, job->side);
	} else if (aside->folder) {
		tell_of_aside(job, aside);
		job->landing->aside = g_steal_pointer(&aside);
	}
	return removed;
}

/* `git branch -d` would ask about the branch's upstream, not about HEAD. */
static bool remove_branch(const struct land_job *job, GError **err)
{
	const char *name = worktree_name(job->source);
	const struct trunk *trunk = trunk_of(job->home, err);
	bool arrived;

	if (!trunk || !has_arrived(job->home, job->source->branch, &arrived, err))
		return false;
	if (!arrived || trunk_has(trunk, name))
		return true;
	job->landing->branch_removed = git_run(job->home, ARGS("branch", "-D", "--", name), err);
	return job->landing->branch_removed;
}

static bool is_listed(const struct land_job *job)
{
	for_each_ptr(const struct worktree, worktree, job->worktrees)
		if (!strcmp(worktree->path, job->source->path))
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
