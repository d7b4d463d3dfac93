#include "worktree/compare.h"

#include "git/ancestry.h"
#include "git/changes.h"
#include "git/lookup.h"
#include "memory/layout.h"
#include "memory/stored-log.h"
#include "merge/forecast.h"
#include "settle/request.h"

/* Commits of the target that are tried as the squash of a branch, beside the newest. */
#define SQUASH_CANDIDATES 50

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
	if (!worktree_open(worktree, &view->own, err))
		return false;
	view->files =
		view->own ? snapshot_of_worktree(view->own) : snapshot_of_commit(repo, view->head);
	view->uncommitted =
		view->own ? changes_in_worktree(view->own, ARGS(NULL), err) : g_ptr_array_new();
	return view->uncommitted && (view->layout = layout_load(view->files, err));
}

/* What `giver` has done to the memory since `base`, committed or not, that `taker` lacks. */
struct lead {
	struct snapshot *base;
	const struct view *giver, *taker;
	bool lands; /* the taker is the target, so it matters what numbers the entries would get */
	cJSON *entries, *files;
};

static bool add_entries(const struct lead *lead, const struct kind *kind, const char *path,
			GError **err)
{
	g_autoptr(Log) base = log_read(lead->base, kind, path, err);
	g_autoptr(Log) settled = base ? log_read(lead->taker->files, kind, path, err) : NULL;
	g_autoptr(Log) incoming = settled ? log_read(lead->giver->files, kind, path, err) : NULL;

	if (!incoming)
		return false;
	g_autoptr(GArray) new_entries = forecast_new_entries(base, settled, incoming);
	for (guint i = 0; i < new_entries->len; i++) {
		const struct new_entry *new_entry =
			&g_array_index(new_entries, struct new_entry, i);
		g_autofree char *title = log_summarise(new_entry->entry->title);
		cJSON *json = cJSON_CreateObject();
		json_add_text(json, "artifact", kind->name);
		json_add_text(json, "path", path);
		json_add_number(json, "number", new_entry->entry->number);
		if (lead->lands)
			json_add_number(json, "becomes", new_entry->number);
		json_add_nonempty(json, "title", title);
		cJSON_AddItemToArray(lead->entries, json);
	}
	return true;
}

static bool add_file(const struct lead *lead, const char *path, GError **err)
{
	const struct kind *kind = layout_classify(lead->giver->layout, path);
	bool same = false;
	bool is_read =
		kind && snapshot_same(lead->giver->files, lead->taker->files, path, &same, err);

	if (!kind || (is_read && same))
		return true;
	cJSON_AddItemToArray(lead->files, cJSON_CreateString(path));
	return is_read && (!kind_is_numbered(kind) || add_entries(lead, kind, path, err));
}

static bool fill_lead(struct lead lead, GPtrArray *faults, GError **err)
{
	g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) committed = changes_between(
		snapshot_repo(lead.base), snapshot_commit(lead.base), lead.giver->head, err);

	if (!committed)
		return false;
	for_each_ptr(const struct file_change, change, committed)
		g_hash_table_add(paths, change->path);
	for_each_ptr(const struct file_change, change, lead.giver->uncommitted)
		g_hash_table_add(paths, change->path);
	g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(paths), (GCompareFunc)strcmp);
	for (GList *path = sorted; path; path = path->next) {
		g_autoptr(GError) fault = NULL;
		if (!add_file(&lead, path->data, &fault) &&
		    !strings_contain(faults, fault->message))
			strings_add(faults, "%s", fault->message);
	}
	return true;
}

static void add_lists(cJSON *json, const char *key, struct lead *lead)
{
	cJSON *object = cJSON_AddObjectToObject(json, key);

	lead->entries = cJSON_AddArrayToObject(object, "entries");
	lead->files = cJSON_AddArrayToObject(object, "files");
}

/* Whether some commit of the target has all that the branch brings; later ones may edit it. */
static bool was_squashed(struct repo *repo, const char *base, const char *branch, const char *home,
			 bool *squashed, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) merges = plain_merges_new();

	if (!lookup_differing(repo, base, branch, paths, err) || !paths->len)
		return !*err;
	/* A squash changes them all, so a few will do. */
	g_ptr_array_set_size(paths, (int)MIN(paths->len, 8));
	g_autoptr(GPtrArray) ids = ancestry_changing(repo, ARGS(home, "--not", branch), paths, err);
	if (!ids || !ids->len)
		return ids;
	for (guint i = 0; i < ids->len; i++)
		if (i < SQUASH_CANDIDATES || i + 1 == ids->len)
			plain_merges_add(merges, branch, ids->pdata[i]);
	if (!plain_merges_make(repo, merges, err))
		return false;
	for_each_ptr(const struct plain_merge, plain, merges) {
		g_auto(RequestMerge) merge = { 0 };
		g_auto(SettleReport) report;
		settle_report_init(&report);
		if (!*squashed && *plain->tree.hex &&
		    (!request_merge(repo, plain, &merge, &report, err) ||
		     !request_is_landed(&merge, squashed, err)))
			return false;
	}
	return true;
}

static cJSON *compare(struct repo *repo, const struct view *home, const struct worktree *worktree)
{
	g_auto(View) side = { 0 };
	g_autoptr(GError) err = NULL;
	g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *base = view_open(&side, repo, worktree, &err)
					? git_merge_base(repo, home->head, side.head, &err)
					: NULL;
	g_autoptr(GPtrArray) commits =
		base ? ancestry_list(repo, ARGS(side.head, "--not", home->head), &err) : NULL;
	g_autoptr(Snapshot) common = snapshot_of_commit(repo, base);
	cJSON *json = cJSON_CreateObject();

	json_add_text(json, "path", worktree->path);
	json_add_text(json, "branch", worktree->branch ? worktree_name(worktree) : NULL);
	json_add_nonempty(json, "head", worktree->head.hex);
	cJSON_AddBoolToObject(json, "locked", worktree->locked);
	cJSON_AddBoolToObject(json, "missing", !worktree_exists(worktree));
	json_add_count(json, "commits", commits ? commits->len : 0);
	json_add_count(json, "uncommitted", commits ? side.uncommitted->len : 0);
	struct lead ahead = { common, &side, home, .lands = true },
		    behind = { common, home, &side, .lands = false };
	add_lists(json, "unlanded", &ahead);
	add_lists(json, "lacks", &behind);
	if (!commits || !fill_lead(ahead, faults, &err) || !fill_lead(behind, faults, &err))
		strings_add(faults, "%s", err->message);
	bool squashed = false;
	if (!faults->len && commits && commits->len && !ahead.entries->child &&
	    !was_squashed(repo, base, side.head, home->head, &squashed, &err))
		strings_add(faults, "%s", err->message);
	cJSON_AddBoolToObject(json, "squashed", squashed);
	if (squashed)
		cJSON_SetNumberValue(json_member(json, "commits"), 0);
	while (squashed && !side.uncommitted->len && ahead.files->child)
		cJSON_DeleteItemFromArray(ahead.files, 0);
	cJSON_AddBoolToObject(json, "behind", behind.files->child != NULL);
	json_add_strings(json, "faults", faults);
	return json;
}

cJSON *compare_worktrees(struct repo *repo, const GPtrArray *worktrees,
			 const struct worktree *target, GError **err)
{
	g_auto(View) home = { 0 };

	if (worktrees->len > 1 && !view_open(&home, repo, target, err))
		return NULL;
	cJSON *comparisons = cJSON_CreateArray();
	for_each_ptr(const struct worktree, worktree, worktrees)
		if (worktree != target)
			cJSON_AddItemToArray(comparisons, compare(repo, &home, worktree));
	return comparisons;
}
