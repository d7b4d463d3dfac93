/*
 * The commit is made from an index of its own. So the user's is neither locked while the hooks
 * run nor changed by a refusal, and learns of the commit only when there is one.
 */
#include "worktree/checkpoint.h"

#include "check/secrets.h"
#include "git/branch.h"
#include "git/locks.h"
#include "git/operation.h"
#include "git/staging.h"
#include "memory/entity.h"
#include "worktree/checkpoint-repair.h"

#define STEP "checkpoint"
#define COMMAND "git agentera checkpoint"

void checkpoint_free(struct checkpoint *checkpoint)
{
	g_free(checkpoint->subject);
	g_ptr_array_unref(checkpoint->changes);
	g_ptr_array_unref(checkpoint->left_out);
	g_free(checkpoint->refusal);
	g_ptr_array_unref(checkpoint->mends);
	g_free(checkpoint->said);
	g_free(checkpoint);
}

/* HEAD, or the empty tree before the first commit. */
static char *find_base(struct repo *repo, GError **err)
{
	struct object_id head;

	if (!object_resolve(repo, "HEAD", &head, err))
		return NULL;
	return *head.hex ? g_strdup(head.hex) : git_empty_tree(repo, err);
}

/* Takes over `changes`, which are NULL after an error. */
static bool set_changes(struct checkpoint *checkpoint, GPtrArray *changes)
{
	if (changes) {
		g_ptr_array_unref(checkpoint->changes);
		checkpoint->changes = changes;
	}
	return changes;
}

/* Tells the user's index what the commit changed, which a hook may have added to. */
static GPtrArray *catch_up(struct repo *repo, const char *base, const char *commit, GError **err)
{
	g_autoptr(GPtrArray) changes = changes_between(repo, base, commit, err);

	if (changes && staging_take(repo, changes, err))
		return g_steal_pointer(&changes);
	error_hint(err, "the checkpoint is committed; 'git agentera checkpoint' updates the index");
	return NULL;
}

/* HEAD, if it is a checkpoint other than `base`; else NULL. */
static struct commit *new_checkpoint(struct repo *repo, const char *base)
{
	repo_forget(repo);
	g_autoptr(Commit) head = commit_read(repo, "HEAD", NULL);
	struct slice rest = head ? head->message : slice_of(NULL), subject;

	if (!head || !strcmp(head->id.hex, base) || !slice_next_line(&rest, &subject))
		return NULL;
	return checkpoint_is_subject(subject) ? g_steal_pointer(&head) : NULL;
}

static bool stands_on(const struct commit *commit, const char *base)
{
	return !commit->parents->len || !strcmp(commit_parent(commit, 0), base);
}

/* For a git that may have died at any point, even after it moved HEAD. */
static bool clear_up(struct turn *turn, const char *base, GError **err)
{
	g_autoptr(Commit) head = new_checkpoint(turn->repo, base);

	side_index_remove(turn->repo);
	if (head && stands_on(head, base)) {
		g_autoptr(GPtrArray) changes = catch_up(turn->repo, base, head->id.hex, err);
		if (!changes)
			return false;
	}
	return turn_clear(turn, err);
}

static bool finish_killed_run(struct turn *turn, GError **err)
{
	if (!turn->left)
		return true;
	char **left = (char **)turn->left->pdata;
	if (!strcmp(left[0], STEP))
		return turn->left->len > 2 ? clear_up(turn, left[2], err) : turn_clear(turn, err);
	error_refuse(err, "an earlier command was interrupted");
	return error_hint(err, "finish it with: %s", left[1]);
}

/* After `git commit` has succeeded. */
static bool conclude(struct turn *turn, const char *base, struct checkpoint *checkpoint,
		     GError **err)
{
	struct repo *repo = turn->repo;
	g_autoptr(Commit) head = new_checkpoint(repo, base);

	side_index_remove(repo);
	/* Another commit came between staging and committing, and ours would revert it. */
	if (head && !stands_on(head, base))
		return head_move(repo, head->id.hex, commit_parent(head, 0),
				 "checkpoint: withdrawn", err) &&
		       turn_clear(turn, err);
	return object_resolve(repo, "HEAD", &checkpoint->commit, err) &&
	       set_changes(checkpoint, catch_up(repo, base, checkpoint->commit.hex, err)) &&
	       turn_clear(turn, err);
}

/* A refusal by the hooks is no error here: it leaves changes, and no commit. */
static bool attempt(struct turn *turn, const GPtrArray *paths, bool dry,
		    struct checkpoint *checkpoint, GError **err)
{
	struct repo *repo = turn->repo;
	g_autofree char *base = find_base(repo, err);

	if (!base || !locks_await_index(repo, err) ||
	    !turn_record(turn, ARGS(STEP, COMMAND, base), err))
		return false;
	bool ok = side_index_fill(repo, base, paths, err) &&
		  set_changes(checkpoint, staging_changes(repo, SIDE_INDEX, base, err)) &&
		  secrets_refuse(repo, checkpoint->changes, ARGS(base), err);
	if (ok && !dry && checkpoint->changes->len) {
		int status = staging_commit(repo, SIDE_INDEX, checkpoint->subject,
					    &checkpoint->said, err);
		if (!status)
			return conclude(turn, base, checkpoint, err);
		ok = status > 0;
	}
	return clear_up(turn, base, ok ? err : NULL) && ok;
}

static bool was_refused(const struct checkpoint *checkpoint)
{
	return checkpoint->changes->len && !*checkpoint->commit.hex;
}

static bool give_up(const char *first, const char *second, GError **err)
{
	bool differ = first && g_strcmp0(first, second);

	error_refuse(err, "the checkpoint was refused%s%s%s%s", differ ? "\n" : "",
		     differ ? first : "", second ? "\n" : "", second ? second : "");
	return error_hint(err, "nothing was committed; fix the cause and run the command again");
}

/* Even with nothing to mend, a hook that formats may have done so itself. */
static bool retry(struct turn *turn, GPtrArray *paths, struct checkpoint *checkpoint, GError **err)
{
	checkpoint->refusal = g_steal_pointer(&checkpoint->said);
	g_autoptr(CheckpointRepair) repair =
		turn_record(turn, ARGS(STEP, COMMAND), err)
			? checkpoint_repair_apply(turn->repo, paths, checkpoint->mends, err)
			: NULL;

	if (!repair)
		return false;
	bool tried = attempt(turn, paths, false, checkpoint, err);
	if (!was_refused(checkpoint))
		return tried;
	checkpoint_repair_undo(repair);
	return tried && give_up(checkpoint->refusal, checkpoint->said, err);
}

static bool keep_written_by(struct repo *repo, const struct capability *capability,
			    GPtrArray *paths, GError **err)
{
	g_autoptr(Project) project = project_of_worktree(repo, err);

	for (guint i = project ? paths->len : 0; i--;) {
		enum entity_kind_id entity = entity_kind_at(paths->pdata[i]);
		const struct kind *kind = entity != ENTITY_KINDS
						  ? &kinds[entity_kinds[entity].kind]
						  : project_kind(project, paths->pdata[i]);
		/* An objective's folder also holds its harness. */
		if (!kind && g_str_has_prefix(paths->pdata[i], MEMORY_FOLDER "/optim"))
			kind = &kinds[KIND_OBJECTIVE];
		if (!kind || !(capability->writes & 1u << kind->id))
			g_ptr_array_remove_index(paths, i);
	}
	return project;
}

struct checkpoint *checkpoint_make(struct turn *turn, const char *skill, bool dry, GError **err)
{
	return checkpoint_make_for(turn, NULL, skill, dry, err);
}

struct checkpoint *checkpoint_make_for(struct turn *turn, const struct capability *only,
				       const char *skill, bool dry, GError **err)
{
	g_autoptr(Checkpoint) checkpoint = g_new(struct checkpoint, 1);

	*checkpoint = (struct checkpoint){ .subject = checkpoint_subject(skill, err),
					   .changes = g_ptr_array_new(),
					   .left_out = g_ptr_array_new_with_free_func(g_free),
					   .mends = g_ptr_array_new_with_free_func(g_free) };
	if (!checkpoint->subject || !finish_killed_run(turn, err) ||
	    !operation_refuse_any(turn->repo, err))
		return NULL;
	g_autoptr(GPtrArray) paths = checkpoint_pending(turn->repo, checkpoint->left_out, err);
	if (!paths || (only && !keep_written_by(turn->repo, only, paths, err)) ||
	    (paths->len && !attempt(turn, paths, dry, checkpoint, err)))
		return NULL;
	if (!dry && was_refused(checkpoint) && !retry(turn, paths, checkpoint, err))
		return NULL;
	return g_steal_pointer(&checkpoint);
}
