#include "settle/settle.h"

#include "git/rewrite.h"
#include "settle/write-out.h"

struct chain {
	struct repo *repo;
	const struct settle_options *options;
	struct pack *pack;
	GHashTable *settled; /* commit -> snapshot with the edits */
	GHashTable *copies;
	char *start;
	struct object_id head; /* as git left it */
	struct renumbering *eventual;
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
	struct conclusion conclusion = { remerge, unsettled, chain->start, update,
					 chain->options->before_any_edit };

	return conclude(&conclusion, chain->pack, settlement, err);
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
	if (!remerge_survey(&remerge, settlement, err))
		return false;
	if (is_last && remerge.has_work && !chain->options->dry_run)
		conclusion_prepare(&remerge, chain->start);
	if (!remerge_finish(&remerge, settlement, err))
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
static struct renumbering *renumber_run(struct repo *repo, const GPtrArray *replays,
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
	g_autoptr(Renumbering) eventual = renumber_run(repo, replays, options);
	struct chain chain = { .repo = repo,
			       .options = options,
			       .settled = settled,
			       .copies = copies,
			       .eventual = eventual };
	bool ok = object_resolve(repo, ((struct replay *)replays->pdata[replays->len - 1])->commit,
				 &chain.head, err);

	if (ok && options->rebase.onto && eventual && renumbering_moves_anything(eventual))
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
	struct conclusion conclusion = { &remerge, unsettled, head.hex, NULL,
					 merge->before_any_edit };
	return remerge_survey(&remerge, settlement, err) &&
	       remerge_finish(&remerge, settlement, err) &&
	       conclude(&conclusion, pack, settlement, err);
}
