#include "workflow/aftermath.h"

#include "base/file.h"
#include "git/caller.h"
#include "git/checkout.h"
#include "git/message.h"
#include "git/operation.h"
#include "workflow/pending.h"
#include "workflow/settle.h"

#define UPDATE_REFS "rebase-merge/update-refs"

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

void aftermath_read_ahead(struct repo *repo, char **heads)
{
	g_autoptr(Snapshot) ours = snapshot_of_commit(repo, "HEAD");
	g_autoptr(Snapshot) theirs = snapshot_of_commit(repo, heads[0]);

	for (const struct artifact *row = artifacts; row < artifacts + ARTIFACT_COUNT; row++) {
		GBytes *text;
		bool same;
		if (row->path && row->list_key &&
		    snapshot_same(ours, theirs, row->path, &same, NULL) && !same &&
		    snapshot_read(ours, row->path, &text, NULL))
			log_free(log_parse(row, text, NULL));
	}
}

void aftermath_foresee(struct snapshot *index, char **heads)
{
	struct repo *repo = snapshot_repo(index);
	g_autofree char *path = repo_git_path(repo, CALM_FILE);
	g_auto(Remerge) remerge;
	struct object_id head;

	remerge_init(&remerge, REMERGE_MERGE, index, NULL);
	if (g_strv_length(heads) != 1 || !object_resolve(repo, "HEAD", &head, NULL))
		return;
	remerge_add_input(&remerge, head.hex);
	remerge_add_input(&remerge, heads[0]);
	g_autofree char *parents = g_strconcat(head.hex, " ", heads[0], "\n", NULL);
	if (remerge_is_needed(&remerge))
		file_remove(path, NULL);
	else
		file_replace(path, slice_of(parents), FILE_SCRATCH, NULL);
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
	/* A calm merge does not get here, so there is likely to be work. */
	objects_prepare(repo);
	checkout_prepare(repo);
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

/* Every commit that the rebase made. Some, such as the halves of a split one, have no source. */
static GPtrArray *rebased_commits(struct repo *repo, struct slice rewritten, const char *onto,
				  GError **err)
{
	g_autoptr(GHashTable) by_commit = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) range = g_string_new("HEAD\n");
	g_autoptr(GPtrArray) replays = replays_new();
	struct slice rest = rewritten, old, new, line;

	for (bool first = true; slice_next_line(&rest, &line) && slice_next_word(&line, &old) &&
				slice_next_word(&line, &new);
	     first = false) {
		g_string_append_printf(range, "^%.*s\n", SLICE_ARGS(old));
		if (first && !onto)
			g_string_append_printf(range, "^%.*s^\n", SLICE_ARGS(new));
	}
	if (onto)
		g_string_append_printf(range, "^%s\n", onto);
	g_autoptr(GBytes) listing =
		git_finish(git_start(repo, ARGS("rev-list", "--topo-order", "--reverse", "--stdin"),
				     NULL, err),
			   slice_of_string(range), err);
	for (rest = slice_of_bytes(listing); slice_next_word(&rest, &new);) {
		struct replay *replay = replays_add(replays, object_id_of(new).hex, REMERGE_PICK);
		g_hash_table_insert(by_commit, replay->commit, replay);
	}
	for (rest = rewritten; slice_next_line(&rest, &line) && slice_next_word(&line, &old) &&
			       slice_next_word(&line, &new);) {
		struct replay *replay = g_hash_table_lookup(by_commit, object_id_of(new).hex);
		if (replay)
			g_ptr_array_add(replay->sources, slice_dup(old));
	}
	return listing ? g_steal_pointer(&replays) : NULL;
}

/* A branch that the rebase merged in, but did not make, is not ours to replace. */
static bool drop_foreign_commits(struct repo *repo, GPtrArray *replays, GError **err)
{
	g_autoptr(GHashTable) made = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (guint i = replays->len; i--;) {
		const struct replay *replay = replays->pdata[i];
		if (i + 1 < replays->len && !replay->sources->len &&
		    !g_hash_table_contains(made, replay->commit)) {
			g_ptr_array_remove_index(replays, i);
			continue;
		}
		g_autoptr(Commit) commit = commit_read(repo, replay->commit, err);
		if (!commit)
			return false;
		if (commit_parent(commit, 0))
			g_hash_table_add(made, g_strdup(commit_parent(commit, 0)));
	}
	return true;
}

/* Git moves the branches of `--update-refs` after this hook, to the commits that the file names. */
static bool redirect_carried_branches(const struct repo *repo, GHashTable *copies, GError **err)
{
	g_autofree char *path = repo_git_path(repo, UPDATE_REFS);
	g_autofree char *text = file_read_trimmed(path);
	g_autoptr(GString) redirected = g_string_new(NULL);
	struct slice rest = slice_of(text);

	/* A ref, where it was, and where it is to go. */
	for (size_t index = 0; rest.len; index++) {
		struct slice word;
		slice_next_word(&rest, &word);
		const char *copy =
			index % 3 == 2 ? g_hash_table_lookup(copies, object_id_of(word).hex) : NULL;
		g_string_append_printf(redirected, "%.*s\n",
				       SLICE_ARGS(copy ? slice_of(copy) : word));
	}
	return !text || file_replace(path, slice_of_string(redirected), FILE_SCRATCH, err);
}

static bool copy_notes(struct repo *repo, GHashTable *copies, GError **err)
{
	g_autoptr(GString) pairs = g_string_new(NULL);
	GHashTableIter iterator;
	void *commit, *copy;

	for (g_hash_table_iter_init(&iterator, copies);
	     g_hash_table_iter_next(&iterator, &commit, &copy);)
		g_string_append_printf(pairs, "%s %s\n", (char *)commit, (char *)copy);
	g_autoptr(GBytes) output = git_finish(
		git_start(repo, ARGS("notes", "copy", "--for-rewrite=rebase"), NULL, err),
		slice_of_string(pairs), err);
	return output;
}

bool aftermath_of_rebase(struct repo *repo, struct slice rewritten, struct settlement *settlement,
			 GError **err)
{
	g_auto(RebaseState) rebase;
	g_autoptr(GHashTable) copies =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	rebase_state_read(repo, &rebase);
	if (!slice_trim(rewritten).len)
		return true;
	objects_prepare(repo);
	g_autoptr(GPtrArray) replays = rebased_commits(repo, rewritten, rebase.onto, err);
	if (!replays || !drop_foreign_commits(repo, replays, err) ||
	    !settle_commits(repo, replays,
			    &(struct settle_options){ .onto = rebase.onto,
						      .old_tip = rebase.old_tip,
						      .copies = copies },
			    settlement, err))
		return false;
	return !g_hash_table_size(copies) ||
	       (redirect_carried_branches(repo, copies, err) && copy_notes(repo, copies, err));
}
