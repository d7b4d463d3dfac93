#include "settle/hooks.h"

#include "git/caller.h"
#include "git/trunk.h"
#include "settle/commits.h"
#include "settle/new-head.h"
#include "settle/pending.h"

static bool note(struct repo *repo, const struct operation *operation, GError **err)
{
	struct object_id head, source, reverted = { "" };

	if (!*operation->heads)
		return true;
	if (!object_resolve(repo, "HEAD", &head, err) ||
	    !object_resolve(repo, operation->heads[0], &source, err) ||
	    (operation->reverted && !object_resolve(repo, operation->reverted, &reverted, err)))
		return false;
	bool in_sequence = operation->sequence == SEQUENCE_PICKS;
	struct pending pending = { operation->type, head.hex, source.hex, reverted.hex,
				   in_sequence };
	return !*head.hex || !*source.hex ||
	       pending_add(repo, &pending, in_sequence && g_strcmp0(operation->start, head.hex),
			   err);
}

bool settle_note_commit(struct repo *repo, GError **err)
{
	g_auto(Operation) operation = { 0 };

	/* A squash has been settled in the index, or noted then. */
	return operation_read(repo, &operation, err) &&
	       (operation.type == OPERATION_SQUASH || note(repo, &operation, err));
}

static const struct pending *note_for(const GPtrArray *notes, const struct commit *commit)
{
	for (guint i = notes->len; i--;) {
		const struct pending *pending = notes->pdata[i];
		if (!g_strcmp0(pending->parent, commit_parent(commit, 0)) &&
		    (pending->type != OPERATION_MERGE ||
		     !g_strcmp0(pending->source, commit_parent(commit, 1))))
			return pending;
	}
	return NULL;
}

/* Puts `tip` and the commits below it that have a note before the other steps. */
static bool add_noted(struct repo *repo, const GPtrArray *notes, const char *tip, GPtrArray *steps,
		      bool must_stay, GError **err)
{
	while (tip) {
		g_autoptr(Commit) commit = commit_read(repo, tip, err);
		if (!commit)
			return false;
		const struct pending *pending = note_for(notes, commit);
		if (!pending)
			break;
		struct step *step = steps_insert(steps, 0, commit->id.hex, pending->type);
		g_ptr_array_add(step->sources, g_strdup(pending->source));
		step->reverted = g_strdup(pending->reverted);
		step->must_stay = must_stay;
		tip = pending->parent;
	}
	return true;
}

bool settle_is_pending(struct repo *repo, bool *pending, GError **err)
{
	g_autoptr(GPtrArray) notes = pending_read(repo);
	g_autoptr(GPtrArray) steps = steps_new();
	bool ok = !notes->len || add_noted(repo, notes, "HEAD", steps, false, err);

	*pending = steps->len;
	return ok;
}

/*
 * `cherry-pick --continue` has `git commit` conclude the last pick of a range, and then fails
 * unless HEAD still matches the index that it read before. No hook runs after that check.
 */
static bool is_watched_by_sequencer(const GPtrArray *notes, const struct operation *operation)
{
	return notes->len && ((const struct pending *)notes->pdata[notes->len - 1])->in_sequence &&
	       operation->sequence != SEQUENCE_PICKS && caller_is_nested();
}

/* Picks that could not be settled are not ours to replace any more; the commit after them is. */
static bool add_commit_after_picks(struct repo *repo, const GPtrArray *notes, GPtrArray *steps,
				   GError **err)
{
	g_autoptr(Commit) head = commit_read(repo, "HEAD", err);

	if (!head || !add_noted(repo, notes, commit_parent(head, 0), steps, true, err))
		return false;
	if (steps->len)
		steps_insert(steps, -1, head->id.hex, OPERATION_NONE);
	return true;
}

bool settle_after_commit(struct repo *repo, struct settle_report *report, GError **err)
{
	g_autoptr(GPtrArray) notes = pending_read(repo);
	g_autoptr(GPtrArray) steps = steps_new();
	g_autoptr(Renumbering) eventual = NULL;
	g_auto(Operation) operation = { 0 };

	/* Replacing HEAD in the middle of a sequence would stop its next pick. */
	if (!operation_read(repo, &operation, err) || operation.has_more)
		return !*err;
	if (!add_noted(repo, notes, "HEAD", steps, is_watched_by_sequencer(notes, &operation), err))
		return false;
	const struct step *last = steps->len > 1 ? steps->pdata[steps->len - 1] : NULL;
	if ((last && !last->reverted &&
	     !(eventual = steps_foresee(repo, steps, last->sources->pdata[0], NULL, err))) ||
	    (!steps->len && !add_commit_after_picks(repo, notes, steps, err)))
		return false;
	bool settled = settle_commits(repo, steps, &(struct settle_options){ .eventual = eventual },
				      report, err);
	return (report->is_picking || pending_clear(repo, settled ? err : NULL)) && settled;
}

bool settle_after_merge(struct repo *repo, struct settle_report *report, GError **err)
{
	g_autoptr(GPtrArray) steps = steps_new();
	g_auto(Operation) operation = { 0 };
	struct object_id head;

	objects_prepare(repo);
	trunk_prepare(repo);
	if (!operation_read(repo, &operation, err))
		return false;
	if (operation.type == OPERATION_SQUASH) {
		g_autoptr(Snapshot) index = snapshot_of_index(repo, err);
		return index && (snapshot_unmerged(index)->len
					 ? note(repo, &operation, err)
					 : settle_index(index, &operation, false, report, err));
	}
	/* After a fast-forward, HEAD is somebody else's commit. */
	if (!operation.is_recorded)
		return settle_after_fast_forward(repo, report, err);
	return object_resolve(repo, "HEAD", &head, err) &&
	       steps_insert(steps, -1, head.hex, OPERATION_MERGE) &&
	       settle_commits(repo, steps, &(struct settle_options){ .before_any_edit = true },
			      report, err);
}
