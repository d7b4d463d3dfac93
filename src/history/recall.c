#include "history/recall.h"

#include "git/ancestry.h"
#include "history/recall-walk.h"

const char *const tier_names[] = { "active", "archived", "dropped" };

static bool recall(struct history *history, struct snapshot *files,
		   const struct stored_log *present, GPtrArray *entry_versions, GError **err)
{
	struct repo *repo = snapshot_repo(files);

	history->cut = ancestry_is_cut(repo);
	return history_trace(repo, history, present->log, entry_versions, err) &&
	       (present->form != STORED_ENTITIES ||
		history_trace_deleted(repo, history->kind, entry_versions, err));
}

/* While the work tree's file is broken, as in a conflict, the last commit's stands in for it. */
static struct stored_log *load_present(struct history *history, struct snapshot *files,
				       const struct layout *layout, const char *path, GError **err)
{
	GError *fault = NULL;
	struct stored_log *present =
		stored_log_load(files, layout, history->kind, path, history->faults, &fault);

	if (present)
		return present;
	g_autoptr(Snapshot) head = snapshot_of_commit(snapshot_repo(files), "HEAD");
	present = stored_log_load(head, layout, history->kind, path, NULL, NULL);
	if (!present || present->form == STORED_ABSENT) {
		g_clear_pointer(&present, stored_log_free);
		g_propagate_error(err, fault);
		return NULL;
	}
	error_hint(&fault, "what follows is as the last commit has it");
	g_ptr_array_add(history->faults, fault);
	return present;
}

static struct history *load(struct snapshot *files, const struct layout *layout,
			    const struct kind *kind, const char *path, enum history_depth depth,
			    long sought, GError **err)
{
	g_autoptr(History) history = history_new(kind, path ? path : layout->paths[kind->id]);
	g_autoptr(GPtrArray) entry_versions = g_ptr_array_new_with_free_func(entry_version_free);

	g_autoptr(StoredLog) present = load_present(history, files, layout, path, err);
	if (!present || !history_find_horizon(snapshot_repo(files), history, sought, err))
		return NULL;

	for (const struct entry *entry = present->log->entries; entry < log_end(present->log);
	     entry++) {
		struct entry_version *entry_version =
			entry_version_new(entry, stored_log_id(present, entry));
		entry_version->present = true;
		g_ptr_array_add(entry_versions, entry_version);
	}
	if (depth == HISTORY_ALL && !recall(history, files, present, entry_versions, err))
		return NULL;
	history_gather(history, present, entry_versions);
	return g_steal_pointer(&history);
}

struct history *history_load(struct snapshot *files, const struct layout *layout,
			     const struct kind *kind, const char *path, enum history_depth depth,
			     GError **err)
{
	return load(files, layout, kind, path, depth, NO_NUMBER, err);
}

struct history *history_load_for(struct snapshot *files, const struct layout *layout,
				 const struct kind *kind, const char *path, long number,
				 GError **err)
{
	g_autoptr(History) recent = load(files, layout, kind, path, HISTORY_ALL, number, err);

	if (!recent || !*recent->horizon.hex)
		return g_steal_pointer(&recent);
	g_autoptr(GPtrArray) found = history_find(recent, number);
	const struct past_entry *entry = found->len ? found->pdata[0] : NULL;
	if (entry && !entry->text->archived)
		return g_steal_pointer(&recent);
	return history_load(files, layout, kind, path, HISTORY_ALL, err);
}

/* Any file of the folder stands for its log, which may be gone, or still be Markdown. */
static void add_path(GPtrArray *paths, const struct kind *kind, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	char *yaml = g_strconcat(folder, strrchr(*kind->globs, '/'), NULL);

	if (layout_classify(NULL, yaml) == kind && !strings_contain(paths, yaml))
		g_ptr_array_add(paths, yaml);
	else
		g_free(yaml);
}

GPtrArray *history_paths(struct snapshot *files, const struct kind *kind, enum history_depth depth,
			 GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (const char *const *glob = kind->globs; *glob; glob++) {
		g_autofree char *folder = g_strndup(*glob, strcspn(*glob, "*") - 1);
		g_autoptr(GPtrArray) found = snapshot_list(files, folder, err);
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
		ancestry_deletions(snapshot_repo(files), ARGS(yaml, markdown), err);
	if (!deletions)
		return NULL;
	for_each_ptr(const struct deletion, deletion, deletions)
		add_path(paths, kind, deletion->path);
	return g_steal_pointer(&paths);
}
