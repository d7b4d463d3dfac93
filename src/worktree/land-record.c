/*
 * Each step of a landing is recorded first: a killed rebase or merge is undone by the next run,
 * and a killed removal is finished.
 */
#include "git/locks.h"
#include "worktree/land-steps.h"
#include "worktree/undo.h"

/* The fields of a record. The paths that the user had changed follow those of a merge. */
enum { AT_STEP, AT_COMMAND, AT_PATH, AT_BRANCH, AT_TIP, AT_BEFORE, AT_SPARED };

bool land_record(const struct land_job *job, const char *step, const char *tip, const char *before,
		 const GPtrArray *changes, GError **err)
{
	const struct worktree *source = job->source;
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

/* The record goes whether or not the worktree can: the next run must not meet the same refusal. */
static bool clear_away(const struct land_job *job, GError **err)
{
	bool cleared = land_clear_away(job, err);

	return turn_clear(job->turn, cleared ? err : NULL) && cleared;
}

/* Puts back what a killed removal had deleted, so that git can judge it afresh. */
static bool make_whole(struct repo *home, const struct worktree *source, GError **err)
{
	if (!g_file_test(source->path, G_FILE_TEST_IS_DIR))
		return true;
	if (!worktree_exists(source) && !git_run(home, ARGS("worktree", "repair"), err))
		return false;
	g_autoptr(Repo) side = worktree_exists(source) ? repo_open_at(source->path, NULL) : NULL;
	/* It reports each file that is still there as a failure. */
	if (side)
		git_run(side, ARGS("checkout-index", "--all", "--quiet"), NULL);
	return true;
}

/* If the caller asks for that very worktree, this is their landing; else they only hear of it. */
static bool finish_removal(struct land_job job, struct worktree *source, const char *typed,
			   GError **err)
{
	g_autoptr(GPtrArray) alone = g_ptr_array_new();
	g_autoptr(Landing) another = landing_new();
	g_autoptr(GError) failure = NULL;
	g_autoptr(Repo) side = NULL;
	GString *said = job.landing->said;

	g_ptr_array_add(alone, source);
	bool asked_for = worktrees_find(alone, job.home, typed, NULL);
	g_autoptr(GPtrArray) worktrees =
		make_whole(job.home, source, err) ? worktrees_list(job.home, err) : NULL;
	if (!worktrees)
		return false;
	side = worktree_exists(source) ? repo_open_at(source->path, NULL) : NULL;
	job.side = side;
	job.source = source;
	job.worktrees = worktrees;
	job.landing = asked_for ? job.landing : another;
	bool cleared = clear_away(&job, &failure);
	g_string_append(said, another->said->str);
	if (!cleared) {
		if (!asked_for)
			g_string_append_printf(said, "warning: %s\n", failure->message);
		return true;
	}
	landing_introduce(job.landing, source);
	return object_resolve(job.home, "HEAD", &job.landing->commit, err);
}

static bool undo_merge(struct repo *home, const GPtrArray *left, GError **err)
{
	g_autoptr(GHashTable) spared = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = AT_SPARED; i < left->len; i++)
		g_hash_table_add(spared, left->pdata[i]);
	return rewind_merge(home, left->pdata[AT_BEFORE], left->pdata[AT_TIP], spared, err);
}

static bool undo_rebase(const struct turn *turn, const struct worktree *source, GError **err)
{
	g_autoptr(Repo) side = worktree_exists(source) ? repo_open_at(source->path, NULL) : NULL;

	if (!side)
		return true;
	return locks_recover(side, turn->left_at, err) &&
	       rewind_rebase(side, source->branch, turn->left->pdata[AT_TIP], err);
}

bool land_recover(const struct land_job *job, const char *typed, GError **err)
{
	struct turn *turn = job->turn;

	/* A checkpoint's record is shorter, and the checkpoint sees to it. */
	if (!turn->left || turn->left->len < AT_SPARED)
		return true;
	g_autoptr(GPtrArray) left = g_ptr_array_ref(turn->left);
	char *step = left->pdata[AT_STEP], *branch = left->pdata[AT_BRANCH];
	struct worktree source = { .path = left->pdata[AT_PATH],
				   .branch = *branch ? branch : NULL };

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

bool land_remove(const struct land_job *job, GError **err)
{
	return land_record(job, STEP_REMOVE, "", "", NULL, err) && clear_away(job, err);
}
