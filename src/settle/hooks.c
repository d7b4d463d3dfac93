#include "settle/hooks.h"

#include "git/caller.h"
#include "git/message.h"
#include "git/operation.h"
#include "memory/hunch.h"
#include "settle/pending.h"
#include "settle/settle.h"

/* Whether a range is being picked, and this is not its first commit. */
static bool continues_sequence(const struct repo *repo, const char *head)
{
	g_autofree char *start = operation_file(repo, "sequencer/head");

	return start && strcmp(start, head) != 0;
}

/* A clean revert leaves no REVERT_HEAD, so git's own draft of the message has to tell. */
static bool find_revert(struct repo *repo, struct object_id *reverted, struct object_id *restored,
			GError **err)
{
	g_autofree char *message = operation_file(repo, "MERGE_MSG");
	struct slice rest = slice_of(message);
	struct citation cited;

	do
		if (!message_next_citation(&rest, &cited))
			return true;
	while (cited.kind != CITES_REVERT);
	*reverted = object_id_of(cited.commit);
	g_autofree char *name = cited.mainline.len ? slice_dup(cited.mainline)
						   : g_strconcat(reverted->hex, "^", NULL);
	return object_resolve(repo, name, restored, err);
}

bool aftermath_note_commit(struct repo *repo, GError **err)
{
	bool merging = repo_git_path_exists(repo, "MERGE_HEAD");
	struct object_id head, source, reverted = { "" };

	if (!object_resolve(repo, "HEAD", &head, err) ||
	    !object_resolve(repo, merging ? "MERGE_HEAD" : "CHERRY_PICK_HEAD", &source, err) ||
	    (!*source.hex && !find_revert(repo, &reverted, &source, err)))
		return false;
	if (!*head.hex || !*source.hex)
		return true;
	struct pending note = { merging ? REMERGE_MERGE : REMERGE_PICK, head.hex, source.hex,
				reverted.hex, repo_git_path_exists(repo, "sequencer") };
	return pending_add(repo, &note, continues_sequence(repo, head.hex), err);
}

/* Replacing HEAD in the middle of a sequence would stop its next pick. */
static bool has_picks_left(const struct repo *repo)
{
	g_autofree char *todo = operation_file(repo, "sequencer/todo");

	return todo && strchr(todo, '\n');
}

static const struct pending *note_for(const GPtrArray *notes, const struct commit *commit)
{
	for (guint i = notes->len; i--;) {
		const struct pending *note = notes->pdata[i];
		if (!g_strcmp0(note->parent, commit_parent(commit, 0)) &&
		    (note->kind != REMERGE_MERGE ||
		     !g_strcmp0(note->source, commit_parent(commit, 1))))
			return note;
	}
	return NULL;
}

/* HEAD and the commits below it that have a note, oldest first. */
static GPtrArray *noted_commits(struct repo *repo, const GPtrArray *notes, GError **err)
{
	g_autoptr(GPtrArray) replays = replays_new();
	struct object_id next = { "HEAD" };

	for (;;) {
		g_autoptr(Commit) commit = commit_read(repo, next.hex, err);
		const struct pending *note = commit ? note_for(notes, commit) : NULL;
		if (!note)
			return commit ? g_steal_pointer(&replays) : NULL;
		struct replay *replay = replays_add(replays, commit->id.hex, note->kind);
		g_ptr_array_add(replay->sources, g_strdup(note->source));
		replay->reverted = g_strdup(note->reverted);
		g_ptr_array_insert(replays, 0, g_ptr_array_steal_index(replays, replays->len - 1));
		next = object_id_of(slice_of(note->parent));
	}
}

bool aftermath_is_pending(struct repo *repo)
{
	g_autoptr(GPtrArray) notes = pending_read(repo);
	g_autoptr(GPtrArray) replays = notes->len ? noted_commits(repo, notes, NULL) : NULL;

	return replays && replays->len;
}

/*
 * `cherry-pick --continue` has `git commit` conclude the last pick of a range, and then fails
 * unless HEAD still matches the index that it read before. No hook runs after that check.
 */
static bool is_watched_by_sequencer(const GPtrArray *notes, const struct repo *repo)
{
	return ((const struct pending *)notes->pdata[notes->len - 1])->in_sequence &&
	       !repo_git_path_exists(repo, "sequencer") && caller_is_nested();
}

/* Picks that could not be settled are not ours to replace any more; the commit after them is. */
static bool add_commit_after_picks(struct repo *repo, const GPtrArray *notes, GPtrArray *replays,
				   GError **err)
{
	g_autoptr(Commit) head = commit_read(repo, "HEAD", err);
	g_autoptr(Commit) parent = head && commit_parent(head, 0)
					   ? commit_read(repo, commit_parent(head, 0), err)
					   : NULL;
	const struct pending *note = parent ? note_for(notes, parent) : NULL;

	if (note)
		g_ptr_array_add(replays_add(replays, head->id.hex, REMERGE_CATCH_UP)->sources,
				g_strdup(note->source));
	return !*err;
}

bool aftermath_of_commit(struct repo *repo, struct settlement *settlement, GError **err)
{
	if (has_picks_left(repo))
		return true;
	g_autoptr(GPtrArray) notes = pending_read(repo);
	g_autoptr(GPtrArray) replays = noted_commits(repo, notes, err);
	struct settle_options options = { .dry_run = replays && replays->len &&
						     is_watched_by_sequencer(notes, repo) };

	if (!replays || (!replays->len && !add_commit_after_picks(repo, notes, replays, err)))
		return false;
	bool settled = settle_commits(repo, replays, &options, settlement, err);
	return (settlement->postponed || pending_clear(repo, settled ? err : NULL)) && settled;
}

bool aftermath_of_merge(struct repo *repo, struct settlement *settlement, GError **err)
{
	g_autoptr(GPtrArray) replays = replays_new();

	/* Without it this was a fast-forward, and HEAD is somebody else's commit. */
	if (!repo_git_path_exists(repo, "MERGE_HEAD"))
		return true;
	objects_prepare(repo);
	hunch_read_ahead(repo, "ORIG_HEAD");
	replays_add(replays, "HEAD", REMERGE_MERGE);
	return settle_commits(repo, replays, &(struct settle_options){ .before_any_edit = true },
			      settlement, err);
}

bool aftermath_of_squash(struct repo *repo, struct settlement *settlement, GError **err)
{
	g_auto(GStrv) heads = operation_merge_heads();
	g_autoptr(Snapshot) index = *heads ? snapshot_of_index(repo, err) : NULL;
	g_autoptr(Layout) layout = index ? layout_load(index, err) : NULL;
	struct object_id head;

	if (!layout)
		return !*heads;
	for_each_ptr(const char, path, snapshot_unmerged(index))
		if (layout_classify(layout, path))
			return object_resolve(repo, "HEAD", &head, err) &&
			       pending_add(repo,
					   &(struct pending){ REMERGE_SQUASH, head.hex, heads[0],
							      NULL, false },
					   false, err);
	return settle_index(index,
			    &(struct index_merge){ REMERGE_SQUASH, heads, .before_any_edit = true },
			    settlement, err);
}
