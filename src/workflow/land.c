/*
 * Plain `git rebase` and `git merge` do the work, and the installed driver and hooks renumber
 * and settle. Each step is recorded first: a killed rebase or merge is undone by the
 * next run, and a killed removal is finished.
 */
#include "git/locks.h"
#include "git/operation.h"
#include "git/trunk.h"
#include "workflow/land-steps.h"
#include "workflow/rewind.h"

#define STEP_REBASE "rebase"
#define STEP_MERGE "merge"
#define STEP_REMOVE "remove"

/* The fields of a record. The paths that the user had changed follow those of a merge. */
enum { AT_STEP, AT_COMMAND, AT_PATH, AT_BRANCH, AT_TIP, AT_BEFORE, AT_SPARED };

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
	g_free(landing);
}

static bool record(const struct land_job *job, const char *step, const char *tip,
		   const char *before, const GPtrArray *changes, GError **err)
{
	const struct sibling *source = job->source;
	g_autofree char *path = g_shell_quote(source->path);
	g_autofree char *command =
		g_strconcat("git agentera worktree land ", job->options->rebase ? "--rebase " : "",
			    job->options->keep ? "--keep " : "", path, NULL);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_add_many(builder, step, command, source->path,
				source->branch ? source->branch : "", tip, before, NULL);
	for (guint i = 0; changes && i < changes->len; i++)
		g_strv_builder_add(builder, ((struct file_change *)changes->pdata[i])->path);
	g_auto(GStrv) fields = g_strv_builder_end(builder);
	return turn_record(job->turn, (const char *const *)fields, err);
}

/* The unmerged paths, one a line; NULL if there are none. */
static char *list_conflicts(struct repo *repo)
{
	g_autoptr(Snapshot) index = snapshot_of_index(repo, NULL);
	g_autoptr(GString) list = g_string_new(NULL);

	if (index)
		for_each_ptr(const char, path, snapshot_unmerged(index))
			g_string_append_printf(list, "\n  %s", path);
	return list->len ? g_strdup(list->str) : NULL;
}

static bool refuse_conflict(const struct land_job *job, const char *conflicts, GError **err)
{
	const char *target = sibling_name(job->target);
	g_autofree char *path = g_shell_quote(job->source->path);
	g_autofree char *branch = g_shell_quote(target);

	error_refuse(err, "'%s' conflicts with '%s', and both are as they were:%s",
		     job->source->path, target, conflicts);
	error_hint(err, "resolve it in the worktree, then run the command again:");
	return error_hint(err, "  git -C %s %s %s", path, job->options->rebase ? "rebase" : "merge",
			  branch);
}

/* Runs a merge or a rebase to its end, or aborts it. */
static bool run_step(const struct land_job *job, struct repo *repo, const char *const *args,
		     GError **err)
{
	g_autofree char *words = NULL;
	int status = git_converse(repo, args, NULL, &words, err);

	repo_forget(job->home);
	if (!status && words)
		g_string_append_printf(job->landing->said, "%s\n", words);
	if (status <= 0)
		return !status;
	if (status > 128) {
		error_fatal(err, "'git %s' was killed", args[0]);
		return error_hint(err, "run the command again to put things right");
	}
	g_autofree char *conflicts = list_conflicts(repo);
	if ((!operation_refuse_any(repo, NULL) && !git_run(repo, ARGS(args[0], "--abort"), err)) ||
	    !turn_clear(job->turn, err))
		return false;
	if (conflicts)
		return refuse_conflict(job, conflicts, err);
	return error_refuse(err, "'%s' has not landed; the %s was refused and undone%s%s",
			    job->source->path, args[0], words ? "\n" : "", words ? words : "");
}

/* Returns the new tip. */
static char *rebase(const struct land_job *job, const char *before, GError **err)
{
	const char *tip = job->source->head.hex;
	g_autofree char *merge = git_read_line(
		job->home, ARGS("rev-list", "-1", "--merges", tip, "--not", before), err);

	if (merge && *merge) {
		error_refuse(err, "'%s' has merge commits, which a rebase would drop",
			     job->source->path);
		error_hint(err, "land it without --rebase");
		return NULL;
	}
	if (!merge || !record(job, STEP_REBASE, tip, before, NULL, err) ||
	    !run_step(job, job->side,
		      ARGS("rebase", "--quiet", "--merge", "--no-autostash", "--no-autosquash",
			   "--no-update-refs", job->target->branch),
		      err))
		return NULL;
	return git_read_line(job->side, ARGS("rev-parse", "HEAD"), err);
}

static bool refuse_staged(const GPtrArray *changes, GError **err)
{
	for_each_ptr(const struct file_change, change, changes)
		if (change->staged != ' ' && change->staged != '?') {
			error_refuse(err, "'%s' is staged here, and a merge needs a clean index",
				     change->path);
			return error_hint(err, "commit or unstage it, or land with --rebase");
		}
	return true;
}

static char *merge_message(const struct land_job *job)
{
	const struct trunk *trunk = trunk_of(job->home, NULL);
	g_autofree char *into = trunk && trunk->checked_out
					? NULL
					: g_strconcat(" into ", sibling_name(job->target), NULL);

	return g_strdup_printf("Merge %s '%s'%s", job->source->branch ? "branch" : "commit",
			       sibling_name(job->source), into ? into : "");
}

/* It takes the commit that was vetted, wherever the branch has gone since. */
static bool merge(const struct land_job *job, const char *before, const char *tip, bool forward,
		  GError **err)
{
	struct repo *home = job->home;

	trunk_prepare(home);
	g_autoptr(GPtrArray) changes = changes_in_worktree(home, ARGS("--ignore-submodules"), err);
	g_autofree char *message = merge_message(job);
	return changes && (forward || refuse_staged(changes, err)) &&
	       locks_await_index(home, err) && record(job, STEP_MERGE, tip, before, changes, err) &&
	       run_step(job, home,
			ARGS("merge", "--quiet", "--no-squash", "--commit", "--no-autostash",
			     "--no-overwrite-ignore",
			     job->options->rebase ? "--ff-only" : "--no-edit", "-m", message, tip),
			err);
}

static bool bring_home(const struct land_job *job, GError **err)
{
	g_autofree char *tip = g_strdup(job->source->head.hex);
	struct object_id before;
	g_autofree char *base = object_resolve(job->home, "HEAD", &before, err)
					? git_merge_base(job->home, before.hex, tip, err)
					: NULL;

	if (!base || !strcmp(base, tip))
		return base;
	bool forward = !strcmp(base, before.hex);
	if (job->options->rebase && !forward) {
		g_free(tip);
		tip = rebase(job, before.hex, err);
		if (!tip)
			return false;
	}
	return merge(job, before.hex, tip, forward || job->options->rebase, err);
}

/* The record goes whether or not the worktree can: the next run must not meet the same refusal. */
static bool clear_away(const struct land_job *job, GError **err)
{
	bool cleared = land_clear_away(job, err);

	return turn_clear(job->turn, cleared ? err : NULL) && cleared;
}

static void introduce(struct landing *landing, const struct sibling *source)
{
	landing->path = g_strdup(source->path);
	landing->branch = source->branch ? g_strdup(sibling_name(source)) : NULL;
}

/* A folder that is there but is no worktree any more must not pass for a missing one. */
static bool open_side(const struct sibling *source, struct repo **side, GError **err)
{
	if (sibling_exists(source))
		return (*side = repo_open_at(source->path, err));
	if (!g_file_test(source->path, G_FILE_TEST_EXISTS))
		return true;
	error_refuse(err, "'%s' has lost its link to the repository", source->path);
	return error_hint(err, "run 'git worktree repair'");
}

/* Puts back what a killed removal had deleted, so that git can judge it afresh. */
static bool make_whole(struct repo *home, const struct sibling *source, GError **err)
{
	if (!g_file_test(source->path, G_FILE_TEST_IS_DIR))
		return true;
	if (!sibling_exists(source) && !git_run(home, ARGS("worktree", "repair"), err))
		return false;
	g_autoptr(Repo) side = sibling_exists(source) ? repo_open_at(source->path, NULL) : NULL;
	/* It reports each file that is still there as a failure. */
	if (side)
		git_run(side, ARGS("checkout-index", "--all", "--quiet"), NULL);
	return true;
}

/* If the caller asks for that very worktree, this is their landing; else they only hear of it. */
static bool finish_removal(struct land_job job, struct sibling *source, const char *typed,
			   GError **err)
{
	g_autoptr(GPtrArray) alone = g_ptr_array_new();
	g_autoptr(Landing) another = landing_new();
	g_autoptr(GError) failure = NULL;
	g_autoptr(Repo) side = NULL;
	GString *said = job.landing->said;

	g_ptr_array_add(alone, source);
	bool asked_for = siblings_find(alone, job.home, typed, NULL);
	g_autoptr(GPtrArray) siblings =
		make_whole(job.home, source, err) ? siblings_list(job.home, err) : NULL;
	if (!siblings)
		return false;
	side = sibling_exists(source) ? repo_open_at(source->path, NULL) : NULL;
	job.side = side;
	job.source = source;
	job.siblings = siblings;
	job.landing = asked_for ? job.landing : another;
	if (!clear_away(&job, &failure)) {
		if (!asked_for)
			g_string_append_printf(said, "warning: %s\n", failure->message);
		return true;
	}
	introduce(job.landing, source);
	return object_resolve(job.home, "HEAD", &job.landing->commit, err);
}

static bool undo_merge(struct repo *home, const GPtrArray *left, GError **err)
{
	g_autoptr(GHashTable) spared = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = AT_SPARED; i < left->len; i++)
		g_hash_table_add(spared, left->pdata[i]);
	return rewind_merge(home, left->pdata[AT_BEFORE], left->pdata[AT_TIP], spared, err);
}

static bool undo_rebase(const struct turn *turn, const struct sibling *source, GError **err)
{
	g_autoptr(Repo) side = sibling_exists(source) ? repo_open_at(source->path, NULL) : NULL;

	if (!side)
		return true;
	locks_clear_stale(side, turn->left_at);
	return rewind_rebase(side, source->branch, turn->left->pdata[AT_TIP], err);
}

static bool recover(const struct land_job *job, const char *typed, GError **err)
{
	struct turn *turn = job->turn;

	/* A checkpoint's record is shorter, and the checkpoint sees to it. */
	if (!turn->left || turn->left->len < AT_SPARED)
		return true;
	g_autoptr(GPtrArray) left = g_ptr_array_ref(turn->left);
	char *step = left->pdata[AT_STEP], *branch = left->pdata[AT_BRANCH];
	struct sibling source = { .path = left->pdata[AT_PATH], .branch = *branch ? branch : NULL };

	if (!strcmp(step, STEP_REMOVE))
		return finish_removal(*job, &source, typed, err);
	if (!(strcmp(step, STEP_MERGE) ? undo_rebase(turn, &source, err)
				       : undo_merge(job->home, left, err))) {
		g_prefix_error(err, "cannot undo the interrupted landing of '%s': ", source.path);
		return false;
	}
	g_string_append_printf(job->landing->said,
			       "note: cleared up after the interrupted landing of '%s'\n",
			       source.path);
	repo_forget(job->home);
	return turn_clear(turn, err);
}

static bool run(const struct land_job *job, GError **err)
{
	struct landing *landing = job->landing;

	if (!land_vet(job, err))
		return false;
	landing->checkpoint = checkpoint_make_in(job->turn, job->options->skill, err);
	if (!landing->checkpoint || !bring_home(job, err) ||
	    !object_resolve(job->home, "HEAD", &landing->commit, err))
		return false;
	if (job->options->keep)
		return turn_clear(job->turn, err);
	return record(job, STEP_REMOVE, "", "", NULL, err) && clear_away(job, err);
}

bool land(struct repo *repo, const char *typed, const struct land_options *options,
	  struct landing *landing, GError **err)
{
	g_autoptr(Turn) turn = turn_take(repo, err);
	struct land_job job = { turn, repo, .options = options, .landing = landing };
	g_autoptr(Repo) side = NULL;

	if (!turn || !recover(&job, typed, err))
		return false;
	if (landing->removed)
		return true;
	objects_prepare(repo);
	g_autoptr(GPtrArray) siblings = siblings_list(repo, err);
	if (!siblings)
		return false;
	job.siblings = siblings;
	job.target = siblings_find(siblings, repo, repo->top, NULL);
	job.source = siblings_find(siblings, repo, typed, err);
	if (!job.source)
		return false;
	introduce(landing, job.source);
	if (!open_side(job.source, &side, err))
		return false;
	job.side = side;
	return run(&job, err);
}
