#include "worktree/checkpoint-repair.h"

#include "git/worktree.h"
#include "history/trunk-text.h"
#include "memory/layout.h"
#include "merge/merge.h"
#include "settle/repair.h"

struct mending {
	struct repo *repo;
	struct snapshot *before, *after;
};

void mending_free(struct mending *mending)
{
	snapshot_free(mending->before);
	snapshot_free(mending->after);
	g_free(mending);
}

static bool holds_twice(const struct log *log, long number)
{
	size_t count = 0;

	for (size_t i = 0; log && i < log->count; i++)
		count += log->entries[i].number == number;
	return count > 1;
}

/* Two committed entries that share a number may be mentioned anywhere: that is for `repair`. */
static bool moves_committed_entry(const GArray *moves, const struct artifact *artifact,
				  GBytes *committed)
{
	g_autoptr(Log) log = moves->len ? log_parse(artifact, committed, NULL) : NULL;

	for (guint i = 0; i < moves->len; i++)
		if (holds_twice(log, g_array_index(moves, struct move, i).from))
			return true;
	return false;
}

static void put_in_order(struct mending *mending, const struct log *log, const char *path,
			 GPtrArray *notes)
{
	g_autoptr(Snapshot) head = snapshot_of_commit(mending->repo, "HEAD");
	g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(struct move));
	g_autoptr(GPtrArray) versions = g_ptr_array_new();
	GBytes *committed, *text;

	if (!snapshot_read(head, path, &committed, NULL) ||
	    !snapshot_read(mending->before, path, &text, NULL))
		return;
	g_ptr_array_add(versions, committed);
	g_autoptr(GBytes) repaired = repair_log(mending->repo, path, log, versions, moves, NULL);
	if (!repaired || bytes_equal(repaired, text) ||
	    moves_committed_entry(moves, log->artifact, committed))
		return;
	snapshot_put(mending->after, path, repaired);
	if (!moves->len)
		g_ptr_array_add(notes, g_strdup_printf("%s: put in order", path));
	for (guint i = 0; i < moves->len; i++) {
		g_autofree char *move = move_describe(&g_array_index(moves, struct move, i));
		g_ptr_array_add(notes,
				g_strdup_printf("%s: %s; mentions are as they were", path, move));
	}
}

static void compact(struct mending *mending, const struct artifact *artifact, const char *path,
		    GPtrArray *notes)
{
	GBytes *text;

	if (!artifact->compacts || !snapshot_read(mending->after, path, &text, NULL))
		return;
	g_autoptr(GBytes) compacted = compact_text(mending->repo, artifact, path, text, NULL);
	if (compacted && !bytes_equal(compacted, text)) {
		snapshot_put(mending->after, path, compacted);
		g_ptr_array_add(notes, g_strdup_printf("%s: compacted", path));
	}
}

static void mend(struct mending *mending, const struct artifact *artifact, const char *path,
		 GPtrArray *notes)
{
	GBytes *text;

	if (!artifact_is_numbered(artifact) || !snapshot_read(mending->before, path, &text, NULL) ||
	    !text)
		return;
	g_autoptr(Log) log = log_parse(artifact, text, NULL);
	if (log) {
		put_in_order(mending, log, path, notes);
		compact(mending, artifact, path, notes);
	}
}

/* Where the work tree holds what `from` does, makes it hold what `to` does. */
static bool move(const struct mending *mending, struct snapshot *from, struct snapshot *to,
		 GError **err)
{
	for_each_ptr(const char, path, snapshot_edited(mending->after)) {
		g_autoptr(GBytes) now = NULL;
		GBytes *expected, *wanted;
		if (!worktree_read(mending->repo, path, &now, err) ||
		    !snapshot_read(from, path, &expected, err) ||
		    !snapshot_read(to, path, &wanted, err) ||
		    (bytes_equal(now, expected) &&
		     !worktree_write(mending->repo, path, wanted, err)))
			return false;
	}
	return true;
}

struct mending *mending_apply(struct repo *repo, const GPtrArray *paths, GPtrArray *notes,
			      GError **err)
{
	g_autoptr(Mending) mending = g_new(struct mending, 1);

	*mending = (struct mending){ repo, snapshot_of_worktree(repo), snapshot_of_worktree(repo) };
	g_autoptr(FileLock) lock = worktree_lock(repo, err);
	g_autoptr(Layout) layout = lock ? layout_load(mending->before, err) : NULL;
	if (!layout)
		return NULL;
	for_each_ptr(const char, path, paths) {
		const struct artifact *artifact = layout_classify(layout, path);
		if (artifact)
			mend(mending, artifact, path, notes);
	}
	if (move(mending, mending->before, mending->after, err))
		return g_steal_pointer(&mending);
	move(mending, mending->after, mending->before, NULL);
	return NULL;
}

void mending_undo(const struct mending *mending)
{
	g_autoptr(FileLock) lock = worktree_lock(mending->repo, NULL);

	if (lock)
		move(mending, mending->after, mending->before, NULL);
}
