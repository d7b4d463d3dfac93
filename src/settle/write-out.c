#include "settle/write-out.h"

#include "git/worktree.h"

static bool is_dirty(GBytes *on_disk, struct snapshot *committed, const char *path)
{
	struct text_form form;
	GBytes *text = NULL;

	snapshot_read(committed, path, &text, NULL);
	g_autoptr(GBytes) first = text_to_plain(on_disk, &form, NULL);
	g_autoptr(GBytes) second = text_to_plain(text, &form, NULL);
	return !bytes_equal(first, second);
}

/* Git refuses to merge into a dirty file, so a dirty one is all written in our numbers. */
static bool renumber_uncommitted(const struct remerge *remerge, struct snapshot *unsettled,
				 struct snapshot *worktree, GError **err)
{
	const struct input *ours = remerge_input(remerge, 0);

	if (!renumbering_moves_anything(ours->renumbering))
		return true;
	g_autoptr(GPtrArray) paths = layout_list(remerge->ledger->layout, worktree, err);
	for (guint i = 0; paths && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		g_autoptr(GBytes) renumbered = NULL;
		GBytes *text;
		bool untouched;
		if (!snapshot_same(ours->seen, unsettled, path, &untouched, err) ||
		    !snapshot_read(worktree, path, &text, err) ||
		    !source_translate(
			    remerge->ledger, (struct source){ worktree, ours->renumbering, NULL },
			    (struct source){ remerge->base.meant, remerge->base.renumbering, NULL },
			    path, false, &renumbered, err))
			return false;
		if (untouched && !bytes_equal(text, renumbered) && is_dirty(text, unsettled, path))
			snapshot_put(worktree, path, renumbered);
	}
	return paths;
}

/* Uncommitted work, and the work tree's line ends, stay. */
static bool carry_to_worktree(const struct remerge *remerge, struct snapshot *unsettled,
			      struct snapshot *worktree, GError **err)
{
	for_each_ptr(const char, path, snapshot_edited(remerge->result)) {
		GBytes *before, *after, *on_disk;
		if (strings_contain(snapshot_edited(worktree), path))
			continue;
		if (!snapshot_read(unsettled, path, &before, err) ||
		    !snapshot_read(remerge->result, path, &after, err) ||
		    !snapshot_read(worktree, path, &on_disk, err))
			return false;
		if (!on_disk)
			continue;
		g_autoptr(GBytes) text = follow_changes(
			remerge->ledger, path, (GBytes *[]){ before, on_disk, after }, false, err);
		if (!text)
			return false;
		snapshot_put(worktree, path, text);
	}
	return true;
}

static const struct input *input_on(const struct remerge *remerge, enum side side)
{
	return remerge_input(remerge, side == OURS ? 0 : remerge->inputs->len - 1);
}

/* The commit that lacks the lines which `side` brought; NULL if none of its entries has moved. */
static const char *search_base(const struct remerge *remerge, enum side side, const char *start)
{
	if (remerge->inputs->len < 2 ||
	    !renumbering_moves_anything(input_on(remerge, side)->renumbering))
		return NULL;
	return side == OURS ? input_on(remerge, THEIRS)->commit : start;
}

void conclusion_prepare(const struct remerge *remerge, const char *start)
{
	struct repo *repo = snapshot_repo(remerge->result);

	checkout_prepare(repo);
	for (enum side side = OURS; side < SIDES; side++)
		if (search_base(remerge, side, start))
			mentions_prepare(repo, search_base(remerge, side, start),
					 snapshot_commit(remerge->result));
}

/* A stash is in the numbers that this branch had, and no hook follows when it is applied. */
static void note_stash(const struct remerge *remerge, struct settlement *settlement)
{
	struct repo *repo = snapshot_repo(remerge->result);
	const struct input *old_branch =
		input_on(remerge, remerge->kind == REMERGE_PICK ? THEIRS : OURS);
	struct object_id stash;

	if (!renumbering_moves_anything(old_branch->renumbering))
		return;
	for (const char *const *name = ARGS("rebase-merge/autostash", "rebase-apply/autostash");
	     *name; name++)
		settlement->has_stash |= repo_git_path_exists(repo, *name);
	for (const char *const *name = ARGS("MERGE_AUTOSTASH", "refs/stash"); *name; name++)
		settlement->has_stash |= object_resolve(repo, *name, &stash, NULL) && *stash.hex;
}

static bool write_out(const struct conclusion *conclusion, struct snapshot *worktree,
		      struct pack *pack, GError **err)
{
	const struct remerge *remerge = conclusion->remerge;
	g_autoptr(FileLock) lock = worktree_lock(snapshot_repo(worktree), err);

	return lock &&
	       (!conclusion->before_any_edit ||
		renumber_uncommitted(remerge, conclusion->unsettled, worktree, err)) &&
	       carry_to_worktree(remerge, conclusion->unsettled, worktree, err) &&
	       checkout_apply(
		       &(struct checkout){ remerge->result, worktree, conclusion->ref_update },
		       pack, err);
}

bool conclude(const struct conclusion *conclusion, struct pack *pack, struct settlement *settlement,
	      GError **err)
{
	const struct remerge *remerge = conclusion->remerge;
	struct repo *repo = snapshot_repo(remerge->result);
	g_autoptr(Snapshot) worktree = snapshot_of_disk(repo);
	struct process *search[SIDES] = { NULL };

	for (enum side side = OURS; side < SIDES; side++)
		if (search_base(remerge, side, conclusion->start))
			search[side] =
				mentions_start(repo, search_base(remerge, side, conclusion->start),
					       snapshot_commit(remerge->result), NULL);
	bool has_edits =
		conclusion->ref_update || snapshot_edited(remerge->result)->len || search[OURS];
	bool ok = !has_edits || write_out(conclusion, worktree, pack, err);
	for (enum side side = OURS; side < SIDES; side++)
		mentions_finish(search[side], remerge->ledger->layout,
				input_on(remerge, side)->renumbering, settlement, NULL);
	settlement_note_changes(settlement, worktree);
	settlement_note_doubts(settlement, remerge->ledger);
	note_stash(remerge, settlement);
	return ok;
}
