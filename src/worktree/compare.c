#include "worktree/compare.h"

#include "git/changes.h"
#include "memory/layout.h"
#include "memory/stored-log.h"
#include "merge/forecast.h"

/* A worktree as it is on disk, or its last commit if the folder has gone. */
typedef struct view {
	const char *head;
	struct repo *own;
	struct snapshot *files;
	struct layout *layout;
	GPtrArray *uncommitted;
} View;

static void view_release(struct view *view)
{
	g_clear_pointer(&view->uncommitted, g_ptr_array_unref);
	g_clear_pointer(&view->layout, layout_free);
	g_clear_pointer(&view->files, snapshot_free);
	g_clear_pointer(&view->own, repo_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(View, view_release)

static bool view_open(struct view *view, struct repo *repo, const struct worktree *worktree,
		      GError **err)
{
	view->head = worktree->head.hex;
	if (!*view->head)
		return error_refuse(err, "'%s' has no commit", worktree->path);
	if (worktree_exists(worktree) && !(view->own = repo_open_at(worktree->path, err)))
		return false;
	view->files =
		view->own ? snapshot_of_worktree(view->own) : snapshot_of_commit(repo, view->head);
	view->uncommitted =
		view->own ? changes_in_worktree(view->own, ARGS(NULL), err) : g_ptr_array_new();
	return view->uncommitted && (view->layout = layout_load(view->files, err));
}

static void stray_free(void *data)
{
	struct stray *stray = data;

	g_free(stray->path);
	g_free(stray->title);
	g_free(stray);
}

static struct lead lead_new(void)
{
	return (struct lead){ g_ptr_array_new_with_free_func(stray_free),
			      g_ptr_array_new_with_free_func(g_free) };
}

static void comparison_free(void *data)
{
	struct comparison *comparison = data;

	g_ptr_array_unref(comparison->unlanded.entries);
	g_ptr_array_unref(comparison->unlanded.files);
	g_ptr_array_unref(comparison->behind.entries);
	g_ptr_array_unref(comparison->behind.files);
	g_ptr_array_unref(comparison->faults);
	g_free(comparison);
}

/* The two sides of one comparison: what `giver` has done since `base` that `taker` lacks. */
struct parting {
	struct snapshot *base;
	const struct view *giver, *taker;
};

static bool find_strays(const struct parting *parting, const struct kind *kind, const char *path,
			GPtrArray *strays, GError **err)
{
	g_autoptr(Log) base = log_read(parting->base, kind, path, err);
	g_autoptr(Log) settled = base ? log_read(parting->taker->files, kind, path, err) : NULL;
	g_autoptr(Log) incoming = settled ? log_read(parting->giver->files, kind, path, err) : NULL;

	if (!incoming)
		return false;
	g_autoptr(GArray) new_entries = forecast_new_entries(base, settled, incoming);
	for (guint i = 0; i < new_entries->len; i++) {
		const struct new_entry *new_entry =
			&g_array_index(new_entries, struct new_entry, i);
		struct stray stray = { kind, g_strdup(path), log_summarise(new_entry->entry->title),
				       new_entry->entry->number, new_entry->number };
		g_ptr_array_add(strays, g_memdup2(&stray, sizeof(stray)));
	}
	return true;
}

static void note_fault(GPtrArray *faults, const GError *fault)
{
	if (!strings_contain(faults, fault->message))
		g_ptr_array_add(faults, g_strdup(fault->message));
}

static void compare(const struct parting *parting, const char *path, struct lead *lead,
		    GPtrArray *faults)
{
	const struct kind *kind = layout_classify(parting->giver->layout, path);
	g_autoptr(GError) fault = NULL;
	bool same = false;

	if (!kind ||
	    (snapshot_same(parting->giver->files, parting->taker->files, path, &same, &fault) &&
	     same))
		return;
	g_ptr_array_add(lead->files, g_strdup(path));
	if (fault ||
	    (kind_is_numbered(kind) && !find_strays(parting, kind, path, lead->entries, &fault)))
		note_fault(faults, fault);
}

static bool find_lead(const struct parting *parting, const char *base, struct lead *lead,
		      GPtrArray *faults, GError **err)
{
	g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) committed =
		changes_between(snapshot_repo(parting->base), base, parting->giver->head, err);

	if (!committed)
		return false;
	for_each_ptr(const struct file_change, change, committed)
		g_hash_table_add(paths, change->path);
	for_each_ptr(const struct file_change, change, parting->giver->uncommitted)
		g_hash_table_add(paths, change->path);
	g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(paths), (GCompareFunc)strcmp);
	for (GList *path = sorted; path; path = path->next)
		compare(parting, path->data, lead, faults);
	return true;
}

static bool comparison_one(struct repo *repo, const struct view *home,
			   struct comparison *comparison, GError **err)
{
	g_auto(View) side = { 0 };
	g_autofree char *base = view_open(&side, repo, comparison->worktree, err)
					? git_merge_base(repo, home->head, side.head, err)
					: NULL;
	g_autofree char *count =
		base ? git_read_line(repo,
				     ARGS("rev-list", "--count", side.head, "--not", home->head),
				     err)
		     : NULL;

	if (!count)
		return false;
	comparison->commits = g_ascii_strtoull(count, NULL, 10);
	comparison->uncommitted = side.uncommitted->len;
	g_autoptr(Snapshot) common = snapshot_of_commit(repo, base);
	return find_lead(&(struct parting){ common, &side, home }, base, &comparison->unlanded,
			 comparison->faults, err) &&
	       find_lead(&(struct parting){ common, home, &side }, base, &comparison->behind,
			 comparison->faults, err);
}

GPtrArray *compare_worktrees(struct repo *repo, const GPtrArray *worktrees,
			     const struct worktree *target, GError **err)
{
	g_auto(View) home = { 0 };

	if (worktrees->len > 1 && !view_open(&home, repo, target, err))
		return NULL;
	GPtrArray *comparisons = g_ptr_array_new_with_free_func(comparison_free);
	for_each_ptr(const struct worktree, worktree, worktrees) {
		if (worktree == target)
			continue;
		struct comparison *comparison = g_new(struct comparison, 1);
		g_autoptr(GError) fault = NULL;
		*comparison =
			(struct comparison){ worktree, .unlanded = lead_new(), .behind = lead_new(),
					     .faults = g_ptr_array_new_with_free_func(g_free) };
		if (!comparison_one(repo, &home, comparison, &fault))
			note_fault(comparison->faults, fault);
		g_ptr_array_add(comparisons, comparison);
	}
	return comparisons;
}
