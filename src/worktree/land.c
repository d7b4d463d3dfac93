/* Plain `git rebase` and `git merge` do the work; the driver and the hooks renumber and settle. */
#include "git/ancestry.h"
#include "git/branch.h"
#include "git/locks.h"
#include "git/operation.h"
#include "git/trunk.h"
#include "worktree/land-steps.h"

struct landing *landing_new(void)
{
	struct landing *landing = g_new0(struct landing, 1);

	landing->said = g_string_new(NULL);
	landing->carried = g_ptr_array_new_with_free_func(g_free);
	return landing;
}

void landing_free(struct landing *landing)
{
	g_free(landing->path);
	g_free(landing->branch);
	g_clear_pointer(&landing->checkpoint, checkpoint_free);
	g_string_free(landing->said, TRUE);
	g_ptr_array_unref(landing->carried);
	g_clear_pointer(&landing->aside, aside_free);
	g_free(landing);
}

/* The unmerged paths, one a line; NULL if there are none. */
static char *list_conflicts(struct repo *repo)
{
	g_autoptr(Snapshot) index = snapshot_of_index(repo, NULL);

	return index && snapshot_unmerged(index)->len ? strings_list(snapshot_unmerged(index))
						      : NULL;
}

static bool refuse_conflict(const struct land_job *job, const char *conflicts, GError **err)
{
	const char *target = worktree_name(job->target);
	g_autofree char *path = g_shell_quote(job->source->path);
	g_autofree char *branch = g_shell_quote(target);

	error_refuse(err, "'%s' conflicts with '%s', and both are as they were:%s",
		     job->source->path, target, conflicts);
	error_hint(err, "resolve it in the worktree, then run the command again:");
	return error_hint(err, "  git -C %s %s %s", path, job->options->rebase ? "rebase" : "merge",
			  branch);
}

/* After `command`, a merge or a rebase, has ended with `status`: aborts one that has stopped. */
static bool end_step(const struct land_job *job, struct repo *repo, const char *command, int status,
		     const char *words, GError **err)
{
	repo_forget(job->home);
	repo_forget(repo);
	if (!status && words)
		g_string_append_printf(job->landing->said, "%s\n", words);
	if (status <= 0)
		return !status;
	if (status > 128) {
		error_fatal(err, "'git %s' was killed", command);
		return error_hint(err, "run the command again to put things right");
	}
	g_autofree char *conflicts = list_conflicts(repo);
	if ((!operation_refuse_any(repo, NULL) && !head_abort(repo, command, err)) ||
	    !turn_clear(job->turn, err))
		return false;
	if (conflicts)
		return refuse_conflict(job, conflicts, err);
	return error_refuse(err, "'%s' has not landed; the %s was refused and undone%s%s",
			    job->source->path, command, words ? "\n" : "", words ? words : "");
}

/* For the paths that a step will write; see paths_written(). */
static bool refuse_obstacles(struct repo *repo, const GPtrArray *changes, const char *from,
			     const char *to, bool replays, GError **err)
{
	g_autoptr(GPtrArray) paths = paths_written(repo, from, to, replays, err);

	for (guint i = 0; paths && i < paths->len; i++) {
		g_autofree char *obstacle = changes_find_obstacle(repo, changes, paths->pdata[i]);
		if (!obstacle)
			continue;
		error_refuse(err, "landing would overwrite '%s/%s', which git does not track",
			     repo->top, obstacle);
		return error_hint(err, "move it away, then run the command again");
	}
	return paths;
}

static bool rebase(const struct land_job *job, const char *onto, GError **err)
{
	const char *tip = job->source->head.hex;
	g_autoptr(GPtrArray) merges =
		ancestry_list(job->home, ARGS("-1", "--merges", tip, "--not", onto), err);
	g_autofree char *words = NULL;

	if (merges && merges->len) {
		error_refuse(err, "'%s' has merge commits, which a rebase would drop",
			     job->source->path);
		return error_hint(err, "land it without --rebase");
	}
	g_autoptr(GPtrArray) changes =
		merges ? changes_in_worktree(job->side, ARGS("--ignored=matching"), err) : NULL;
	if (!changes || !refuse_obstacles(job->side, changes, tip, onto, true, err) ||
	    !land_record(job, STEP_REBASE, tip, onto, NULL, err))
		return false;
	int status = head_rebase(job->side, job->target->branch, &words, err);
	return end_step(job, job->side, "rebase", status, words, err);
}

static bool refuse_staged(const GPtrArray *changes, GError **err)
{
	for_each_ptr(const struct file_change, change, changes)
		if (change->staged != ' ' && !change_is_untracked(change)) {
			error_refuse(err, "'%s' is staged here, and a merge needs a clean index",
				     change->path);
			return error_hint(err, "commit or unstage it, or land with --rebase");
		}
	return true;
}

static char *merge_message(const struct land_job *job, const struct trunk *trunk)
{
	g_autofree char *into =
		trunk->checked_out ? NULL : g_strconcat(" into ", worktree_name(job->target), NULL);

	return g_strdup_printf("Merge %s '%s'%s", job->source->branch ? "branch" : "commit",
			       worktree_name(job->source), into ? into : "");
}

/* It takes the commit that was checked, wherever the branch has gone since. */
static bool merge(const struct land_job *job, const char *before, const char *base, const char *tip,
		  GError **err)
{
	struct repo *home = job->home;
	bool forward = !strcmp(base, before);

	trunk_prepare(home);
	g_autoptr(GPtrArray) changes =
		changes_in_worktree(home, ARGS("--ignore-submodules", "--ignored=matching"), err);
	const struct trunk *trunk = changes ? trunk_of(home, err) : NULL;
	if (!trunk || (!forward && !refuse_staged(changes, err)) ||
	    !refuse_obstacles(home, changes, base, tip, false, err) ||
	    !locks_await_index(home, err) ||
	    !land_record(job, STEP_MERGE, tip, before, changes, err))
		return false;
	g_autofree char *message = merge_message(job, trunk), *words = NULL;
	int status = head_merge(home, tip, message, job->options->rebase, &words, err);
	return end_step(job, home, "merge", status, words, err);
}

static bool bring_home(const struct land_job *job, GError **err)
{
	const char *tip = job->source->head.hex;
	struct object_id before, rebased;
	g_autofree char *base = object_resolve(job->home, "HEAD", &before, err)
					? git_merge_base(job->home, before.hex, tip, err)
					: NULL;

	if (!base || !strcmp(base, tip))
		return base;
	if (!job->options->rebase || !strcmp(base, before.hex))
		return merge(job, before.hex, base, tip, err);
	return rebase(job, before.hex, err) && object_resolve(job->side, "HEAD", &rebased, err) &&
	       merge(job, before.hex, before.hex, rebased.hex, err);
}

void landing_introduce(struct landing *landing, const struct worktree *source)
{
	landing->path = g_strdup(source->path);
	landing->branch = source->branch ? g_strdup(worktree_name(source)) : NULL;
}

/* A folder that is there but is no worktree any more must not pass for a missing one. */
static bool open_side(const struct worktree *source, struct repo **side, GError **err)
{
	if (worktree_exists(source) || !g_file_test(source->path, G_FILE_TEST_EXISTS))
		return worktree_open(source, side, err);
	error_refuse(err, "'%s' has lost its link to the repository", source->path);
	return error_hint(err, "run 'git worktree repair'");
}

static bool run(const struct land_job *job, GError **err)
{
	struct landing *landing = job->landing;

	if (!land_check(job, err))
		return false;
	landing->checkpoint = checkpoint_make(job->turn, job->options->skill, false, err);
	if (!landing->checkpoint || !bring_home(job, err) ||
	    !object_resolve(job->home, "HEAD", &landing->commit, err))
		return false;
	if (job->options->keep)
		return turn_clear(job->turn, err);
	return land_remove(job, err);
}

bool land(struct repo *repo, const char *typed, const struct land_options *options,
	  struct landing *landing, GError **err)
{
	g_autoptr(Turn) turn = turn_take(repo, err);
	struct land_job job = { turn, repo, .options = options, .landing = landing };
	g_autoptr(Repo) side = NULL;

	if (!turn || !land_recover(&job, typed, err))
		return false;
	if (landing->removed)
		return true;
	objects_prepare(repo);
	g_autoptr(GPtrArray) worktrees = worktrees_list(repo, err);
	if (!worktrees)
		return false;
	job.worktrees = worktrees;
	job.target = worktrees_find(worktrees, repo, repo->top, NULL);
	job.source = worktrees_find(worktrees, repo, typed, err);
	if (!job.source)
		return false;
	landing_introduce(landing, job.source);
	if (!open_side(job.source, &side, err))
		return false;
	job.side = side;
	return run(&job, err);
}
