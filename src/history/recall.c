#include "history/recall.h"

#include "git/ancestry.h"
#include "history/recall-walk.h"

const char *const tier_names[] = { "active", "archived", "dropped" };

/* While the work tree's file is broken, as in a conflict, the last commit's stands in for it. */
static struct stored_log *load_present(struct history *history, struct project *project,
				       const char *path, GError **err)
{
	GError *fault = NULL;
	struct stored_log *present =
		stored_log_load(project, history->kind, path, history->faults, &fault);

	if (present)
		return present;
	g_autoptr(Project) head = project_at(project->repo, "HEAD", NULL);
	present = head ? stored_log_load(head, history->kind, path, NULL, NULL) : NULL;
	if (!present || present->form == STORED_ABSENT) {
		g_clear_pointer(&present, stored_log_free);
		g_propagate_error(err, fault);
		return NULL;
	}
	error_hint(&fault, "what follows is from the last commit");
	g_ptr_array_add(history->faults, fault);
	return present;
}

struct history *history_load(struct project *project, const struct kind *kind, const char *path,
			     long depth, GError **err)
{
	struct repo *repo = project->repo;
	g_autoptr(History) history =
		history_new(kind, path ? path : project->layout->paths[kind->id]);
	g_autoptr(GPtrArray) wordings = g_ptr_array_new_with_free_func(wording_free);
	g_autoptr(StoredLog) present = load_present(history, project, path, err);

	if (!present || !history_find_horizon(repo, history, depth, err))
		return NULL;
	history->present = log_share(present->log);
	for (const struct entry *entry = present->log->entries; entry < log_end(present->log);
	     entry++) {
		struct wording *wording = wording_new(entry, stored_log_id(present, entry));
		wording->present = true;
		g_ptr_array_add(wordings, wording);
	}
	history->cut = depth != HISTORY_PRESENT && ancestry_is_cut(repo);
	if (depth != HISTORY_PRESENT &&
	    (!history_trace(repo, history, present->log, wordings, err) ||
	     (present->entities && !history_trace_deleted(repo, kind, wordings, err))))
		return NULL;
	history_gather(history, present, wordings);

	/* The full text of the entry that is sought may lie beyond the horizon after all. */
	g_autoptr(GPtrArray) found = history_find(history, depth);
	const struct past_entry *entry = found->len ? found->pdata[0] : NULL;
	if (*history->horizon.hex && (!entry || entry->text->archived))
		return history_load(project, kind, path, HISTORY_ALL, err);
	return g_steal_pointer(&history);
}

/* Any file of the folder stands for its log, which may be gone, or still be Markdown. */
static void add_path(GPtrArray *paths, const struct kind *kind, const char *path)
{
	g_autofree char *yaml = path_beside(path, kind);

	if (layout_classify(NULL, yaml) == kind && !strings_contain(paths, yaml))
		g_ptr_array_add(paths, g_steal_pointer(&yaml));
}

GPtrArray *history_paths(struct project *project, const struct kind *kind, long depth, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (const char *const *glob = kind->globs; *glob; glob++) {
		g_autofree char *folder = g_strndup(*glob, strcspn(*glob, "*") - 1);
		g_autoptr(GPtrArray) found = snapshot_list(project->files, folder, err);
		if (!found)
			return NULL;
		for_each_ptr(const char, path, found)
			add_path(paths, kind, path);
	}
	if (depth == HISTORY_PRESENT)
		return g_steal_pointer(&paths);
	g_autofree char *yaml = g_strconcat(MEMORY_FOLDER "/*", strrchr(*kind->globs, '/'), NULL);
	g_autofree char *markdown = g_strconcat(MEMORY_FOLDER "/*/", kind->mapping_name, NULL);
	g_autoptr(GPtrArray) deletions =
		ancestry_deletions(project->repo, ARGS(yaml, markdown), err);
	if (!deletions)
		return NULL;
	for_each_ptr(const struct deletion, deletion, deletions)
		add_path(paths, kind, deletion->path);
	return g_steal_pointer(&paths);
}
