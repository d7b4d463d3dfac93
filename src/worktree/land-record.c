/*
 * Each step of a landing is recorded first: a killed rebase or merge is undone by the next run,
 * and a killed removal is finished. A removal takes nothing that HEAD lacks.
 */
#include "base/day.h"
#include "git/branch.h"
#include "git/locks.h"
#include "git/trunk.h"
#include "git/undo.h"
#include "memory/layout.h"
#include "worktree/ignored.h"
#include "worktree/land-steps.h"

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

static bool remove_worktree(const struct land_job *job, GError **err)
{
	struct object_id head;
	bool arrived;

	if (!job->side)
		return worktree_remove(job->home, job->source, err);
	repo_forget(job->side);
	if (!object_resolve(job->side, "HEAD", &head, err) ||
	    !head_contains(job->home, head.hex, &arrived, err))
		return false;
	if (!arrived)
		return error_refuse(err, "it has gained commits since");
	g_autoptr(Aside) aside = carry_ignored(job->side, job->home, job->landing->carried, err)
					 ? aside_take(job->side, err)
					 : NULL;
	if (!aside)
		return false;
	bool removed = worktree_remove(job->home, job->source, err);
	if (!removed && worktree_exists(job->source)) {
		aside_give_back(aside, job->side);
	} else if (aside->folder) {
		g_autofree char *list = strings_list(aside->paths);
		g_string_append_printf(job->landing->said,
				       "note: no commit holds these files of '%s':%s\n"
				       "note: they are kept until %s in '%s'\n",
				       job->source->path, list, day_format(aside->last_day).text,
				       aside->folder);
		job->landing->aside = g_steal_pointer(&aside);
	}
	return removed;
}

static bool remove_branch(const struct land_job *job, GError **err)
{
	const char *name = worktree_name(job->source);
	const struct trunk *trunk = trunk_of(job->home, err);
	bool arrived;

	if (!trunk || !head_contains(job->home, job->source->branch, &arrived, err))
		return false;
	if (!arrived || trunk_has(trunk, name))
		return true;
	job->landing->branch_removed = branch_delete(job->home, name, err);
	return job->landing->branch_removed;
}

static bool remove_both(const struct land_job *job, GError **err)
{
	const char *path = job->source->path;

	trunk_prepare(job->home);
	for_each_ptr(const struct worktree, listed, job->worktrees)
		if (!strcmp(listed->path, path) && !remove_worktree(job, err)) {
			g_prefix_error(err, "'%s' has landed, but stays: ", path);
			return false;
		}
	job->landing->removed = true;
	if (!job->source->branch || remove_branch(job, err))
		return true;
	g_prefix_error(err, "'%s' has landed and is removed, but its branch stays: ", path);
	return false;
}

/* The record goes whether or not the worktree can: the next run must not meet the same refusal. */
bool land_remove(const struct land_job *job, GError **err)
{
	if (!land_record(job, STEP_REMOVE, "", "", NULL, err))
		return false;
	bool removed = remove_both(job, err);
	return turn_clear(job->turn, removed ? err : NULL) && removed;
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
		worktree_restore(job.home, source, err) ? worktrees_list(job.home, err) : NULL;
	if (!worktrees || !worktree_open(source, &side, err))
		return false;
	job.options = &(struct land_options){ 0 };
	job.side = side;
	job.source = source;
	job.worktrees = worktrees;
	job.landing = asked_for ? job.landing : another;
	bool cleared = land_remove(&job, &failure);
	g_string_append(said, another->said->str);
	if (!cleared) {
		if (!asked_for)
			g_string_append_printf(said, "warning: %s\n", failure->message);
		return true;
	}
	landing_introduce(job.landing, source);
	return object_resolve(job.home, "HEAD", &job.landing->commit, err);
}

/* It may have written where the sides differ, and settling in any artifact. */
static bool put_back_merged(struct repo *repo, const GPtrArray *record, GError **err)
{
	g_autoptr(Snapshot) head = snapshot_of_commit(repo, "HEAD");
	g_autoptr(Layout) layout = layout_load(head, err);
	g_autoptr(GPtrArray) differing =
		layout ? changes_between(repo, "HEAD", record->pdata[AT_TIP], err) : NULL;
	g_autoptr(GPtrArray) changed = differing ? undo_list_changed(repo, err) : NULL;
	g_autoptr(GHashTable) merged = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) spared = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	if (!changed)
		return false;
	for_each_ptr(const struct file_change, change, differing)
		g_hash_table_add(merged, change->path);
	for (guint i = AT_SPARED; i < record->len; i++)
		g_hash_table_add(spared, record->pdata[i]);
	for_each_ptr(char, path, changed)
		if (!g_hash_table_contains(spared, path) &&
		    (g_hash_table_contains(merged, path) || layout_classify(layout, path)))
			g_ptr_array_add(paths, path);
	return undo_merge_files(repo, paths, err);
}

static bool undo_step(const struct turn *turn, const struct worktree *source, GError **err)
{
	char **field = (char **)turn->left->pdata;
	g_autoptr(Repo) side = NULL;
	bool is_ours;

	if (!strcmp(field[AT_STEP], STEP_MERGE))
		return undo_merge_commit(turn->repo, field[AT_BEFORE], field[AT_TIP], &is_ours,
					 err) &&
		       (!is_ours || put_back_merged(turn->repo, turn->left, err));
	return worktree_open(source, &side, err) &&
	       (!side || (locks_recover(side, turn->left_at, err) &&
			  undo_rebase(side, source->branch, field[AT_TIP], err)));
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
	if (!undo_step(turn, &source, err)) {
		g_prefix_error(err, "cannot undo the interrupted landing of '%s': ", source.path);
		return false;
	}
	g_string_append_printf(job->landing->said,
			       "note: cleared up after the interrupted landing of '%s'\n",
			       source.path);
	repo_forget(job->home);
	return turn_clear(turn, err);
}
