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

static bool view_open(struct view *view, struct repo *repo, const struct sibling *sibling,
		      GError **err)
{
	view->head = sibling->head.hex;
	if (!*view->head)
		return error_refuse(err, "'%s' has no commit", sibling->path);
	if (sibling_exists(sibling) && !(view->own = repo_open_at(sibling->path, err)))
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

static void survey_free(void *data)
{
	struct survey *survey = data;

	g_ptr_array_unref(survey->unlanded.entries);
	g_ptr_array_unref(survey->unlanded.files);
	g_ptr_array_unref(survey->behind.entries);
	g_ptr_array_unref(survey->behind.files);
	g_ptr_array_unref(survey->faults);
	g_free(survey);
}

/* The two sides of one comparison: what `giver` has done since `base` that `taker` lacks. */
struct parting {
	struct snapshot *base;
	const struct view *giver, *taker;
};

static bool find_strays(const struct parting *parting, const struct artifact *artifact,
			const char *path, GPtrArray *strays, GError **err)
{
	g_autoptr(Log) base = log_read(parting->base, artifact, path, err);
	g_autoptr(Log) settled = base ? log_read(parting->taker->files, artifact, path, err) : NULL;
	g_autoptr(Log) incoming =
		settled ? log_read(parting->giver->files, artifact, path, err) : NULL;

	if (!incoming)
		return false;
	g_autoptr(GArray) arrivals = forecast_arrivals(base, settled, incoming);
	for (guint i = 0; i < arrivals->len; i++) {
		const struct arrival *arrival = &g_array_index(arrivals, struct arrival, i);
		struct stray stray = { artifact, g_strdup(path),
				       log_summarise(arrival->entry->title), arrival->entry->number,
				       arrival->number };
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
	const struct artifact *artifact = layout_classify(parting->giver->layout, path);
	g_autoptr(GError) fault = NULL;
	bool same = false;

	if (!artifact ||
	    (snapshot_same(parting->giver->files, parting->taker->files, path, &same, &fault) &&
	     same))
		return;
	g_ptr_array_add(lead->files, g_strdup(path));
	if (fault || (artifact_is_numbered(artifact) &&
		      !find_strays(parting, artifact, path, lead->entries, &fault)))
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

static bool survey_one(struct repo *repo, const struct view *home, struct survey *survey,
		       GError **err)
{
	g_auto(View) side = { 0 };
	g_autofree char *base = view_open(&side, repo, survey->sibling, err)
					? git_merge_base(repo, home->head, side.head, err)
					: NULL;
	g_autofree char *count =
		base ? git_read_line(repo,
				     ARGS("rev-list", "--count", side.head, "--not", home->head),
				     err)
		     : NULL;

	if (!count)
		return false;
	survey->commits = g_ascii_strtoull(count, NULL, 10);
	survey->uncommitted = side.uncommitted->len;
	g_autoptr(Snapshot) common = snapshot_of_commit(repo, base);
	return find_lead(&(struct parting){ common, &side, home }, base, &survey->unlanded,
			 survey->faults, err) &&
	       find_lead(&(struct parting){ common, home, &side }, base, &survey->behind,
			 survey->faults, err);
}

GPtrArray *survey_worktrees(struct repo *repo, const GPtrArray *siblings,
			    const struct sibling *target, GError **err)
{
	g_auto(View) home = { 0 };

	if (siblings->len > 1 && !view_open(&home, repo, target, err))
		return NULL;
	GPtrArray *surveys = g_ptr_array_new_with_free_func(survey_free);
	for_each_ptr(const struct sibling, sibling, siblings) {
		if (sibling == target)
			continue;
		struct survey *survey = g_new(struct survey, 1);
		g_autoptr(GError) fault = NULL;
		*survey = (struct survey){ sibling, .unlanded = lead_new(), .behind = lead_new(),
					   .faults = g_ptr_array_new_with_free_func(g_free) };
		if (!survey_one(repo, &home, survey, &fault))
			note_fault(survey->faults, fault);
		g_ptr_array_add(surveys, survey);
	}
	return surveys;
}
