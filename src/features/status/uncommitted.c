/*
 * The artifacts that differ from HEAD. `git status` would read the whole index to say so; the
 * trees of HEAD cost the same however many source files there are.
 */

#include "features/status/parts.h"
#include "git/changes.h"

/* Only git knows what is ignored, left out of a sparse checkout, or converted on checkout. */
static bool ask_git(struct repo *repo, const GPtrArray *paths, GHashTable *changed, GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_add(builder, MEMORY_FOLDER);
	for_each_ptr(const char, path, paths) {
		g_autofree char *pathspec = g_strconcat(":(literal)", path, NULL);
		if (!g_str_has_prefix(path, MEMORY_FOLDER "/"))
			g_strv_builder_add(builder, pathspec);
	}
	g_auto(GStrv) args = g_strv_builder_end(builder);
	g_autoptr(GPtrArray) changes = changes_in_worktree(repo, (const char *const *)args, err);
	for (guint i = 0; changes && i < changes->len; i++)
		g_hash_table_add(changed,
				 g_strdup(((const struct file_change *)changes->pdata[i])->path));
	return changes;
}

bool status_find_uncommitted(struct status *status, const GPtrArray *paths, GError **err)
{
	g_autoptr(GPtrArray) all = layout_list(status->layout, status->head, err);
	g_autoptr(GHashTable) changed =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) differing = g_ptr_array_new();
	bool same;

	if (!all)
		return false;
	for_each_ptr(const char, path, paths)
		g_ptr_array_add(all, g_strdup(path));
	for_each_ptr(char, path, all)
		if (!snapshot_same(status->files, status->head, path, &same, NULL) || !same)
			g_ptr_array_add(differing, path);
	if (differing->len && !ask_git(status->repo, differing, changed, err))
		return false;
	for_each_ptr(const char, path, differing)
		if (g_hash_table_remove(changed, path))
			g_ptr_array_add(status->uncommitted, g_strdup(path));
	return true;
}
