#include "worktree/checkpoint-repair.h"

#include "git/worktree.h"
#include "history/trunk-text.h"
#include "memory/layout.h"
#include "merge/merge.h"
#include "settle/repair.h"

struct checkpoint_repair {
	struct repo *repo;
	struct snapshot *before, *after;
};

void checkpoint_repair_free(struct checkpoint_repair *repair)
{
	snapshot_free(repair->before);
	snapshot_free(repair->after);
	g_free(repair);
}

static bool holds_twice(const struct log *log, long number)
{
	size_t count = 0;

	for (size_t i = 0; log && i < log->count; i++)
		count += log->entries[i].number == number;
	return count > 1;
}

/* Two committed entries that share a number may be mentioned anywhere: that is for `repair`. */
static bool moves_committed_entry(const GArray *moves, const struct kind *kind, GBytes *committed)
{
	g_autoptr(Log) log = moves->len ? log_parse(kind, committed, NULL) : NULL;

	for (guint i = 0; i < moves->len; i++)
		if (holds_twice(log, g_array_index(moves, struct move, i).from))
			return true;
	return false;
}

static void put_in_order(struct checkpoint_repair *repair, const struct log *log, const char *path,
			 GPtrArray *notes)
{
	g_autoptr(Snapshot) head = snapshot_of_commit(repair->repo, "HEAD");
	g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(struct move));
	g_autoptr(GPtrArray) versions = g_ptr_array_new();
	GBytes *committed, *text;

	if (!snapshot_read(head, path, &committed, NULL) ||
	    !snapshot_read(repair->before, path, &text, NULL))
		return;
	g_ptr_array_add(versions, committed);
	g_autoptr(GBytes) repaired = repair_log(repair->repo, path, log, versions, moves, NULL);
	if (!repaired || bytes_equal(repaired, text) ||
	    moves_committed_entry(moves, log->kind, committed))
		return;
	snapshot_put(repair->after, path, repaired);
	if (!moves->len)
		g_ptr_array_add(notes, g_strdup_printf("%s: put in order", path));
	for (guint i = 0; i < moves->len; i++) {
		g_autofree char *move = move_describe(&g_array_index(moves, struct move, i));
		g_ptr_array_add(notes,
				g_strdup_printf("%s: %s; mentions are as they were", path, move));
	}
}

static void compact(struct checkpoint_repair *repair, const struct kind *kind, const char *path,
		    GPtrArray *notes)
{
	GBytes *text;

	if (!kind->compacts || !snapshot_read(repair->after, path, &text, NULL))
		return;
	g_autoptr(GBytes) compacted = compact_text(repair->repo, kind, path, text, NULL);
	if (compacted && !bytes_equal(compacted, text)) {
		snapshot_put(repair->after, path, compacted);
		g_ptr_array_add(notes, g_strdup_printf("%s: compacted", path));
	}
}

static void mend(struct checkpoint_repair *repair, const struct kind *kind, const char *path,
		 GPtrArray *notes)
{
	GBytes *text;

	if (!kind_is_numbered(kind) || !snapshot_read(repair->before, path, &text, NULL) || !text)
		return;
	g_autoptr(Log) log = log_parse(kind, text, NULL);
	if (log) {
		put_in_order(repair, log, path, notes);
		compact(repair, kind, path, notes);
	}
}

/* Where the work tree holds what `from` does, makes it hold what `to` does. */
static bool move(const struct checkpoint_repair *repair, struct snapshot *from, struct snapshot *to,
		 GError **err)
{
	for_each_ptr(const char, path, snapshot_edited(repair->after)) {
		g_autoptr(GBytes) now = NULL;
		GBytes *expected, *wanted;
		if (!worktree_read(repair->repo, path, &now, err) ||
		    !snapshot_read(from, path, &expected, err) ||
		    !snapshot_read(to, path, &wanted, err) ||
		    (bytes_equal(now, expected) &&
		     !worktree_write(repair->repo, path, wanted, err)))
			return false;
	}
	return true;
}

struct checkpoint_repair *checkpoint_repair_apply(struct repo *repo, const GPtrArray *paths,
						  GPtrArray *notes, GError **err)
{
	g_autoptr(CheckpointRepair) repair = g_new(struct checkpoint_repair, 1);

	*repair = (struct checkpoint_repair){ repo, snapshot_of_worktree(repo),
					      snapshot_of_worktree(repo) };
	g_autoptr(FileLock) lock = worktree_lock(repo, err);
	g_autoptr(Layout) layout = lock ? layout_load(repair->before, err) : NULL;
	if (!layout)
		return NULL;
	for_each_ptr(const char, path, paths) {
		const struct kind *kind = layout_classify(layout, path);
		if (kind)
			mend(repair, kind, path, notes);
	}
	if (move(repair, repair->before, repair->after, err))
		return g_steal_pointer(&repair);
	move(repair, repair->after, repair->before, NULL);
	return NULL;
}

void checkpoint_repair_undo(const struct checkpoint_repair *repair)
{
	g_autoptr(FileLock) lock = worktree_lock(repair->repo, NULL);

	if (lock)
		move(repair, repair->after, repair->before, NULL);
}
