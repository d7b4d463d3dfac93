#include "workflow/settle.h"

#include "git/checkout.h"
#include "git/rewrite.h"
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
static bool translate_uncommitted(const struct remerge *remerge, struct snapshot *unsettled,
				  struct snapshot *worktree, GError **err)
{
	const struct input *ours = remerge_input(remerge, 0);

	if (!translation_moves_anything(ours->translation))
		return true;
	g_autoptr(GPtrArray) paths = layout_list(remerge->ledger->layout, worktree, err);
	for (guint i = 0; paths && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		g_autoptr(GBytes) translated = NULL;
		GBytes *text;
		bool untouched;
		if (!snapshot_same(ours->seen, unsettled, path, &untouched, err) ||
		    !snapshot_read(worktree, path, &text, err) ||
		    !source_translate(
			    remerge->ledger, (struct source){ worktree, ours->translation, NULL },
			    (struct source){ remerge->base.meant, remerge->base.translation, NULL },
			    path, false, &translated, err))
			return false;
		if (untouched && !bytes_equal(text, translated) && is_dirty(text, unsettled, path))
			snapshot_put(worktree, path, translated);
	}
	return paths;
}

/* Uncommitted work, and the work tree's line ends, stay. */
static bool carry_to_worktree(const struct remerge *remerge, struct snapshot *unsettled,
			      struct snapshot *worktree, GError **err)
{
	for_each_ptr(const char, path, snapshot_edited(remerge->result)) {
		GBytes *before, *after, *on_disk;
		if (g_ptr_array_find_with_equal_func((GPtrArray *)snapshot_edited(worktree), path,
						     g_str_equal, NULL))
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

/* Lines that one input brought, and that mention something which it had under another number. */
struct mention_search {
	struct process *git;
	const struct translation *translation;
};

static void start_searches(struct mention_search search[2], const struct remerge *remerge,
			   const char *start)
{
	guint count = remerge->inputs->len;

	for (guint side = 0; count > 1 && side < 2; side++) {
		const struct input *input = remerge_input(remerge, side ? count - 1 : 0);
		const char *other = side ? start : remerge_input(remerge, count - 1)->commit;
		search[side].translation = input->translation;
		if (translation_moves_anything(input->translation))
			search[side].git =
				mentions_start(snapshot_repo(remerge->result), other, NULL);
	}
}

/* A stash is in the numbers that this branch had, and no hook follows when it is applied. */
static void note_stash(const struct remerge *remerge, struct settlement *settlement)
{
	struct repo *repo = snapshot_repo(remerge->result);
	const struct input *old_branch = remerge_input(
		remerge, remerge->kind == REMERGE_PICK ? remerge->inputs->len - 1 : 0);
	struct object_id stash;

	if (!translation_moves_anything(old_branch->translation))
		return;
	for (const char *const *name = ARGS("rebase-merge/autostash", "rebase-apply/autostash");
	     *name; name++)
		settlement->has_stash |= repo_git_path_exists(repo, *name);
	for (const char *const *name = ARGS("MERGE_AUTOSTASH", "refs/stash"); *name; name++)
		settlement->has_stash |= object_resolve(repo, *name, &stash, NULL) && *stash.hex;
}

/* Brings the result of the last remerge to the index and the disk. `start` is our first commit. */
static bool conclude(const struct remerge *remerge, struct snapshot *unsettled,
		     const struct checkout *checkout, struct pack *pack, const char *start,
		     bool before_any_edit, struct settlement *settlement, GError **err)
{
	struct mention_search search[2] = { 0 };
	bool ok = true;

	start_searches(search, remerge, start);
	if (checkout->ref_update || snapshot_edited(remerge->result)->len || search[0].git) {
		g_autoptr(FileLock) lock = worktree_lock(snapshot_repo(unsettled), err);
		ok = lock &&
		     (!before_any_edit ||
		      translate_uncommitted(remerge, unsettled, checkout->worktree, err)) &&
		     carry_to_worktree(remerge, unsettled, checkout->worktree, err) &&
		     checkout_apply(checkout, pack, err);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(search); i++)
		mentions_finish(search[i].git, remerge->ledger->layout, search[i].translation,
				settlement, NULL);
	settlement_note_changes(settlement, checkout->worktree);
	settlement_note_doubts(settlement, remerge->ledger);
	note_stash(remerge, settlement);
	return ok;
}

struct chain {
	struct repo *repo;
	const struct settle_options *options;
	struct pack *pack;
	GHashTable *settled; /* commit -> snapshot with the edits */
	GHashTable *copies;
	char *start;
	struct object_id head; /* as git left it */
	struct translation *eventual;
};

/* Leaves the commit alone if neither its files nor its parents have changed. */
static bool copy_commit(struct chain *chain, const struct commit *commit, struct snapshot *files,
			GError **err)
{
	g_autoptr(GArray) parents = g_array_copy(commit->parents);
	bool changed = snapshot_edited(files)->len;
	struct object_id copy;

	for (guint i = 0; i < parents->len; i++) {
		const char *replacement =
			g_hash_table_lookup(chain->copies, commit_parent(commit, i));
		if (replacement)
			g_array_index(parents, struct object_id, i) =
				object_id_of(slice_of(replacement));
		changed |= replacement != NULL;
	}
	if (changed && !commit_rewrite(chain->pack, commit, files, parents, &copy, err))
		return false;
	if (changed)
		g_hash_table_insert(chain->copies, g_strdup(commit->id.hex), g_strdup(copy.hex));
	return true;
}

/* A stand-in that settling has given nothing leaves its place to its parent. */
static bool drop_if_empty(struct chain *chain, const struct commit *stand_in,
			  const struct remerge *remerge)
{
	const char *parent = commit_parent(stand_in, 0),
		   *copy = g_hash_table_lookup(chain->copies, parent);
	bool same = true;

	for_each_ptr(const char, path, remerge->ledger->paths)
		if (!snapshot_same(remerge->result, remerge_input(remerge, 0)->meant, path, &same,
				   NULL) ||
		    !same)
			return false;
	g_hash_table_insert(chain->copies, g_strdup(stand_in->id.hex),
			    g_strdup(copy ? copy : parent));
	return true;
}

static bool move_head(struct chain *chain, const struct commit *head, const struct remerge *remerge,
		      struct settlement *settlement, GError **err)
{
	const char *copy = g_hash_table_lookup(chain->copies, head->id.hex);
	g_autofree char *update =
		copy ? g_strdup_printf("update HEAD %s %s\n", copy, chain->head.hex) : NULL;
	g_autoptr(Snapshot) unsettled = snapshot_of_commit(chain->repo, head->id.hex);
	g_autoptr(Snapshot) worktree = snapshot_of_worktree(chain->repo);
	struct checkout checkout = { remerge->result, worktree, update };

	return conclude(remerge, unsettled, &checkout, chain->pack, chain->start,
			chain->options->before_any_edit, settlement, err);
}

static bool settle_commit(struct chain *chain, const struct replay *replay, bool is_last,
			  struct settlement *settlement, GError **err)
{
	g_autoptr(Commit) commit = commit_read(chain->repo, replay->commit, err);

	if (!commit || !commit->parents->len)
		return commit;
	if (replay->parent)
		g_array_index(commit->parents, struct object_id, 0) =
			object_id_of(slice_of(replay->parent));
	g_autoptr(Snapshot) files = snapshot_of_commit(chain->repo, commit->id.hex);
	g_auto(Remerge) remerge;
	bool is_merge = commit->parents->len > 1;
	remerge_init(&remerge, is_merge ? REMERGE_MERGE : replay->kind, files, chain->settled);
	for (guint i = 0; i < commit->parents->len; i++)
		remerge_add_input(&remerge, commit_parent(commit, i));
	for (guint i = 0; !is_merge && i < replay->sources->len; i++)
		remerge_add_input(&remerge, replay->sources->pdata[i]);
	remerge.target = chain->options->rebase.onto ? chain->options->rebase.onto
						     : commit_parent(commit, 1);
	remerge.eventual = is_merge ? NULL : chain->eventual;
	remerge.reverted = replay->reverted;
	if (!chain->pack) {
		chain->pack = pack_new(chain->repo, &commit->id);
		chain->start = g_strdup(commit_parent(commit, 0));
	}
	if (!remerge_run(&remerge, settlement, err))
		return false;
	if (chain->options->dry_run) {
		settlement->postponed |= snapshot_edited(files)->len > 0;
		return true;
	}
	bool dropped = replay->is_stand_in && drop_if_empty(chain, commit, &remerge);
	if (!dropped && !copy_commit(chain, commit, files, err))
		return false;
	if (!dropped && replay->is_stand_in)
		g_ptr_array_add(settlement->revived, g_strdup(replay->sources->pdata[0]));
	if (is_last)
		return move_head(chain, commit, &remerge, settlement, err);
	if (snapshot_edited(files)->len)
		g_hash_table_insert(chain->settled, g_strdup(commit->id.hex),
				    g_steal_pointer(&files));
	return true;
}

/* From the numbers that a run of picks ended on to those that it ends on now. */
static struct translation *translate_run(struct repo *repo, const GPtrArray *replays,
					 const struct settle_options *options)
{
	const struct replay *last = replays->pdata[replays->len - 1];
	const char *old_tip = options->rebase.old_tip;

	if (!old_tip && (replays->len == 1 || last->reverted || !last->sources->len))
		return NULL;
	g_autoptr(Snapshot) before =
		snapshot_of_commit(repo, old_tip ? old_tip : last->sources->pdata[0]);
	g_autoptr(Snapshot) after = snapshot_of_commit(repo, last->commit);
	g_autoptr(Ledger) ledger = ledger_open(after, NULL);
	return ledger ? ledger_compare(ledger, before, after, NULL, NULL) : NULL;
}

bool settle_commits(struct repo *repo, GPtrArray *replays, const struct settle_options *options,
		    struct settlement *settlement, GError **err)
{
	if (!replays->len)
		return true;
	g_autoptr(GHashTable) settled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							      (GDestroyNotify)snapshot_free);
	g_autoptr(GHashTable) copies =
		options->copies ? g_hash_table_ref(options->copies)
				: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(Translation) eventual = translate_run(repo, replays, options);
	struct chain chain = { .repo = repo,
			       .options = options,
			       .settled = settled,
			       .copies = copies,
			       .eventual = eventual };
	bool ok = object_resolve(repo, ((struct replay *)replays->pdata[replays->len - 1])->commit,
				 &chain.head, err);

	if (ok && options->rebase.onto && eventual && translation_moves_anything(eventual))
		ok = replays_add_dropped(repo, replays, &options->rebase, eventual, err);

	for (guint i = 0; ok && i < replays->len; i++)
		ok = settle_commit(&chain, replays->pdata[i], i + 1 == replays->len, settlement,
				   err);
	g_clear_pointer(&chain.pack, pack_free);
	g_free(chain.start);
	return ok;
}

bool settle_index(struct snapshot *index, const struct index_merge *merge,
		  struct settlement *settlement, GError **err)
{
	struct repo *repo = snapshot_repo(index);
	g_autoptr(Snapshot) unsettled = snapshot_copy(index);
	g_autoptr(Snapshot) worktree = snapshot_of_worktree(repo);
	g_auto(Remerge) remerge;
	struct object_id head;

	remerge_init(&remerge, merge->kind, index, NULL);
	if (!object_resolve(repo, "HEAD", &head, err) || !*head.hex)
		return !*err;
	g_autoptr(Pack) pack = pack_new(repo, &head);
	remerge_add_input(&remerge, head.hex);
	for (char **other = merge->heads; *other; other++)
		remerge_add_input(&remerge, *other);
	remerge.target = merge->heads[0];
	remerge.by_lines = merge->by_lines;
	return remerge_run(&remerge, settlement, err) &&
	       conclude(&remerge, unsettled, &(struct checkout){ index, worktree, NULL }, pack,
			head.hex, merge->before_any_edit, settlement, err);
}
