#include "worktree/checkpoint-repair.h"

#include "git/renames.h"
#include "git/worktree.h"
#include "history/trunk-text.h"
#include "memory/layout.h"
#include "memory/record-kind.h"
#include "settle/repair.h"

struct checkpoint_repair {
	struct repo *repo;
	struct snapshot *before, *after;
	GPtrArray *renamed;
};

void checkpoint_repair_free(struct checkpoint_repair *repair)
{
	g_clear_pointer(&repair->renamed, g_ptr_array_unref);
	snapshot_free(repair->before);
	snapshot_free(repair->after);
	g_free(repair);
}

static bool repair_logs(struct snapshot *files, const GPtrArray *paths, GPtrArray *notes,
			GError **err)
{
	g_auto(SettleReport) report;
	g_autoptr(GPtrArray) logs = g_ptr_array_new();

	settle_report_init(&report);
	for_each_ptr(const char, path, paths) {
		const struct kind *kind = record_kind_of(snapshot_repo(files), path);
		g_ptr_array_add(logs, (char *)(kind ? kind->path : path));
	}
	if (!repair_uncommitted(files, logs, &report, err))
		return false;
	for (guint i = 0; i < report.moves->len; i++)
		g_ptr_array_add(notes, move_describe(&g_array_index(report.moves, struct move, i)));
	for_each_ptr(const struct stale_mention, mention, report.mentions)
		g_ptr_array_add(notes,
				g_strdup_printf("%s:%u: %s", mention->path, mention->where.line,
						mention->staleness == STALE
							? "a mention has followed"
							: "check whether a mention should follow"));
	for_each_ptr(const char, path, report.changed)
		g_ptr_array_add(notes, g_strdup_printf("%s: put in order", path));
	return true;
}

static void compact(struct checkpoint_repair *repair, const struct kind *kind, const char *path,
		    GPtrArray *notes)
{
	GBytes *text;

	if (!kind->compacts || !kind_is_numbered(kind) ||
	    !snapshot_read(repair->after, path, &text, NULL))
		return;
	g_autoptr(GBytes) compacted = compact_text(repair->repo, kind, path, text, NULL);
	if (compacted && !bytes_equal(compacted, text)) {
		snapshot_put(repair->after, path, compacted);
		g_ptr_array_add(notes, g_strdup_printf("%s: compacted", path));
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

static void take_back(const struct checkpoint_repair *repair)
{
	move(repair, repair->after, repair->before, NULL);
	renames_undo(repair->renamed);
}

static void add_path(GPtrArray *paths, const char *path)
{
	if (!strings_contain(paths, path))
		g_ptr_array_add(paths, g_strdup(path));
}

/* An attachment that was to stay untracked stays so under its new name. */
static bool add_records(const struct checkpoint_repair *repair, GPtrArray *paths, GError **err)
{
	g_autoptr(Snapshot) head = snapshot_of_commit(repair->repo, "HEAD");
	bool is_tracked;

	for_each_ptr(const char, path, snapshot_edited(repair->after))
		if (record_kind_of(repair->repo, path))
			add_path(paths, path);
	for_each_ptr(const struct rename, rename, snapshot_renames(repair->after)) {
		if (!snapshot_has(head, rename->old, &is_tracked, err))
			return false;
		if (is_tracked || snapshot_link(head, rename->old) ||
		    strings_contain(paths, rename->old)) {
			add_path(paths, rename->old);
			add_path(paths, rename->new);
		}
	}
	return true;
}

struct checkpoint_repair *checkpoint_repair_apply(struct repo *repo, GPtrArray *paths,
						  GPtrArray *notes, GError **err)
{
	g_autoptr(CheckpointRepair) repair = g_new(struct checkpoint_repair, 1);

	*repair = (struct checkpoint_repair){ repo, snapshot_of_worktree(repo),
					      snapshot_of_worktree(repo), NULL };
	g_autoptr(FileLock) lock = worktree_lock(repo, err);
	g_autoptr(Layout) layout = lock ? layout_load(repair->before, err) : NULL;
	if (!layout || !repair_logs(repair->after, paths, notes, err))
		return NULL;
	for_each_ptr(const char, path, paths) {
		const struct kind *kind = layout_classify(layout, path);
		if (kind)
			compact(repair, kind, path, notes);
	}
	if (!add_records(repair, paths, err) ||
	    !(repair->renamed = renames_apply(repair->after, err)))
		return NULL;
	if (repair->renamed->len) {
		snapshot_free(repair->before);
		repair->before = snapshot_of_worktree(repo);
	}
	if (move(repair, repair->before, repair->after, err))
		return g_steal_pointer(&repair);
	take_back(repair);
	return NULL;
}

void checkpoint_repair_undo(struct checkpoint_repair *repair)
{
	g_autoptr(FileLock) lock = worktree_lock(repair->repo, NULL);

	if (lock)
		take_back(repair);
}
