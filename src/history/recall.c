#include "history/recall.h"

#include "git/ancestry.h"
#include "history/recall-walk.h"

const char *const tier_names[] = { "active", "archived", "dropped" };

static bool recall(struct history *history, struct snapshot *files, const struct journal *present,
		   GPtrArray *sightings, GError **err)
{
	struct repo *repo = snapshot_repo(files);

	history->cut = ancestry_is_cut(repo);
	return history_trace(repo, history, present->log, sightings, err) &&
	       (present->form != JOURNAL_ENTITIES ||
		history_trace_deleted(repo, history->artifact, sightings, err));
}

/* While the work tree's file is broken, as in a conflict, the last commit's stands in for it. */
static struct journal *load_present(struct history *history, struct snapshot *files,
				    const struct layout *layout, const char *path, GError **err)
{
	GError *fault = NULL;
	struct journal *present =
		journal_load(files, layout, history->artifact, path, history->faults, &fault);

	if (present)
		return present;
	g_autoptr(Snapshot) head = snapshot_of_commit(snapshot_repo(files), "HEAD");
	present = journal_load(head, layout, history->artifact, path, NULL, NULL);
	if (!present || present->form == JOURNAL_ABSENT) {
		g_clear_pointer(&present, journal_free);
		g_propagate_error(err, fault);
		return NULL;
	}
	error_hint(&fault, "what follows is as the last commit has it");
	g_ptr_array_add(history->faults, fault);
	return present;
}

static struct history *load(struct snapshot *files, const struct layout *layout,
			    const struct artifact *artifact, const char *path,
			    enum history_depth depth, long sought, GError **err)
{
	g_autoptr(History) history =
		history_new(artifact, path ? path : layout->paths[artifact->id]);
	g_autoptr(GPtrArray) sightings = g_ptr_array_new_with_free_func(sighting_free);

	g_autoptr(Journal) present = load_present(history, files, layout, path, err);
	if (!present || !history_find_horizon(snapshot_repo(files), history, sought, err))
		return NULL;

	for (const struct entry *entry = present->log->entries; entry < log_end(present->log);
	     entry++) {
		struct sighting *sighting = sighting_new(entry, journal_id(present, entry));
		sighting->present = true;
		g_ptr_array_add(sightings, sighting);
	}
	if (depth == HISTORY_ALL && !recall(history, files, present, sightings, err))
		return NULL;
	history_gather(history, present, sightings);
	return g_steal_pointer(&history);
}

struct history *history_load(struct snapshot *files, const struct layout *layout,
			     const struct artifact *artifact, const char *path,
			     enum history_depth depth, GError **err)
{
	return load(files, layout, artifact, path, depth, NO_NUMBER, err);
}

struct history *history_load_for(struct snapshot *files, const struct layout *layout,
				 const struct artifact *artifact, const char *path, long number,
				 GError **err)
{
	g_autoptr(History) recent = load(files, layout, artifact, path, HISTORY_ALL, number, err);

	if (!recent || !*recent->horizon.hex)
		return g_steal_pointer(&recent);
	g_autoptr(GPtrArray) found = history_find(recent, number);
	const struct recollection *entry = found->len ? found->pdata[0] : NULL;
	if (entry && !entry->text->archived)
		return g_steal_pointer(&recent);
	return history_load(files, layout, artifact, path, HISTORY_ALL, err);
}

/* Any file of the folder stands for its log, which may be gone, or still be Markdown. */
static void add_path(GPtrArray *paths, const struct artifact *artifact, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	char *yaml = g_strconcat(folder, strrchr(*artifact->globs, '/'), NULL);

	if (layout_classify(NULL, yaml) == artifact && !strings_contain(paths, yaml))
		g_ptr_array_add(paths, yaml);
	else
		g_free(yaml);
}

GPtrArray *history_paths(struct snapshot *files, const struct artifact *artifact,
			 enum history_depth depth, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (const char *const *glob = artifact->globs; *glob; glob++) {
		g_autofree char *folder = g_strndup(*glob, strcspn(*glob, "*") - 1);
		g_autoptr(GPtrArray) found = snapshot_list(files, folder, err);
		if (!found)
			return NULL;
		for_each_ptr(const char, path, found)
			add_path(paths, artifact, path);
	}
	if (depth == HISTORY_PRESENT)
		return g_steal_pointer(&paths);
	g_autofree char *yaml =
		g_strconcat(MEMORY_FOLDER "/*", strrchr(*artifact->globs, '/'), NULL);
	g_autofree char *markdown = g_strconcat(MEMORY_FOLDER "/*/", artifact->mapping_name, NULL);
	g_autoptr(GPtrArray) deletions =
		ancestry_deletions(snapshot_repo(files), ARGS(yaml, markdown), err);
	if (!deletions)
		return NULL;
	for_each_ptr(const struct deletion, deletion, deletions)
		add_path(paths, artifact, deletion->path);
	return g_steal_pointer(&paths);
}
