#include "settle/replay.h"

#include "git/rewrite.h"

static void replay_free(void *data)
{
	struct replay *replay = data;

	g_free(replay->commit);
	g_free(replay->reverted);
	g_free(replay->parent);
	g_ptr_array_unref(replay->sources);
	g_free(replay);
}

GPtrArray *replays_new(void)
{
	return g_ptr_array_new_with_free_func(replay_free);
}

struct replay *replays_add(GPtrArray *replays, const char *commit, enum remerge_kind kind)
{
	struct replay *replay = g_new(struct replay, 1);

	*replay = (struct replay){ .commit = g_strdup(commit),
				   .kind = kind,
				   .sources = g_ptr_array_new_with_free_func(g_free) };
	g_ptr_array_add(replays, replay);
	return replay;
}

/* Whether `below` has a line that `source` added, and that is about to mean something else. */
static bool seemed_applied(struct repo *repo, const struct commit *source, const char *below,
			   struct renumbering *moves)
{
	g_autoptr(Snapshot) files = snapshot_of_commit(repo, source->id.hex);
	g_autoptr(Snapshot) base = snapshot_of_commit(repo, commit_parent(source, 0));
	g_autoptr(Snapshot) target = snapshot_of_commit(repo, below);
	g_autoptr(Ledger) ledger = ledger_open(target, NULL);

	return ledger && source_left_mention((struct source){ files, moves, NULL }, base, target,
					     ledger->paths);
}

static bool store_empty_copy(struct repo *repo, const struct commit *source, const char *below,
			     struct object_id *copy, GError **err)
{
	g_autoptr(Commit) parent = commit_read(repo, below, err);

	if (!parent)
		return false;
	g_autoptr(Pack) pack = pack_new(repo, &parent->id);
	g_autoptr(Snapshot) files = snapshot_of_commit(repo, below);
	g_autoptr(GArray) parents = g_array_new(FALSE, FALSE, sizeof(struct object_id));
	struct commit empty = *source;
	empty.tree = parent->tree;
	return commit_rewrite(pack, &empty, files, g_array_append_val(parents, parent->id), copy,
			      err) &&
	       pack_store(pack, err);
}

static bool stands_on(struct repo *repo, const struct replay *replay, const char *below)
{
	g_autoptr(Commit) commit = commit_read(repo, replay->commit, NULL);

	return commit &&
	       !g_strcmp0(replay->parent ? replay->parent : commit_parent(commit, 0), below);
}

/* Moves `*place` past the stand-in, if `source` needs one. */
static bool add_stand_in(struct repo *repo, GPtrArray *replays, guint *place,
			 const struct commit *source, const char *onto, struct renumbering *moves,
			 GError **err)
{
	const char *below = *place ? ((struct replay *)replays->pdata[*place - 1])->commit : onto;
	struct replay *above = *place < replays->len ? replays->pdata[*place] : NULL;
	struct object_id copy;

	if ((above && !stands_on(repo, above, below)) ||
	    !seemed_applied(repo, source, below, moves))
		return true;
	if (!store_empty_copy(repo, source, below, &copy, err))
		return false;
	struct replay *stand_in = replays_add(replays, copy.hex, REMERGE_PICK);
	stand_in->is_stand_in = true;
	g_ptr_array_add(stand_in->sources, g_strdup(source->id.hex));
	g_ptr_array_insert(replays, (gint)(*place)++,
			   g_ptr_array_steal_index(replays, replays->len - 1));
	if (above) {
		g_free(above->parent);
		above->parent = g_strdup(copy.hex);
	}
	return true;
}

bool replays_add_dropped(struct repo *repo, GPtrArray *replays, const struct rebase_state *rebase,
			 struct renumbering *moves, GError **err)
{
	g_autoptr(GBytes) listing =
		git_read(repo,
			 ARGS("rev-list", "--topo-order", "--reverse", "--no-merges",
			      rebase->old_tip, "--not", rebase->onto),
			 err);
	g_autoptr(GHashTable) picked = g_hash_table_new(g_str_hash, g_str_equal);
	struct slice rest = slice_of_bytes(listing);
	guint place = 0;

	for_each_ptr(struct replay, replay, replays)
		for_each_ptr(char, source, replay->sources)
			g_hash_table_insert(picked, source, replay);
	for (struct slice id; slice_next_word(&rest, &id);) {
		const struct replay *latest = g_hash_table_lookup(picked, object_id_of(id).hex);
		if (latest) {
			g_ptr_array_find(replays, latest, &place);
			place++;
			continue;
		}
		g_autoptr(Commit) source = commit_read(repo, object_id_of(id).hex, err);
		if (!source ||
		    !add_stand_in(repo, replays, &place, source, rebase->onto, moves, err))
			return false;
	}
	return listing;
}
