/*
 * The artifacts that differ from HEAD. `git status` would read the whole index to say so; the
 * trees of HEAD cost the same however many source files there are.
 */

#include "features/status/parts.h"
#include "git/changes.h"

enum sameness { SAME, CHANGED, IN_DOUBT };

static bool differs_beyond_form(GBytes *a, GBytes *b)
{
	struct text_form form;
	g_autoptr(GBytes) plain_a = text_to_plain(a, &form, NULL);
	g_autoptr(GBytes) plain_b = text_to_plain(b, &form, NULL);

	return !bytes_equal(plain_a, plain_b);
}

/* Only git knows what is ignored, left out of a sparse checkout, or converted on checkout. */
static enum sameness compare(struct snapshot *files, struct snapshot *head, const char *path)
{
	GBytes *here, *committed;
	bool same;

	if (!snapshot_same(files, head, path, &same, NULL))
		return IN_DOUBT;
	if (same)
		return SAME;
	return snapshot_read(files, path, &here, NULL) && here &&
			       snapshot_read(head, path, &committed, NULL) && committed &&
			       differs_beyond_form(here, committed)
		       ? CHANGED
		       : IN_DOUBT;
}

static bool ask_git(struct repo *repo, GPtrArray *doubtful, GHashTable *changed, GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	for_each_ptr(const char, path, doubtful) {
		g_autofree char *pathspec = g_strconcat(":(literal)", path, NULL);
		g_strv_builder_add(builder, pathspec);
	}
	g_auto(GStrv) args = g_strv_builder_end(builder);
	g_autoptr(GPtrArray) changes = changes_in_worktree(repo, (const char *const *)args, err);
	if (!changes)
		return false;
	for_each_ptr(const struct file_change, change, changes)
		g_hash_table_add(changed, g_strdup(change->path));
	return true;
}

/* Many doubts below the memory folder are put to git as one. */
static void add_doubt(GPtrArray *doubtful, char *path)
{
	if (g_str_has_prefix(path, MEMORY_FOLDER "/"))
		path = MEMORY_FOLDER;
	if (!g_ptr_array_find(doubtful, path, NULL))
		g_ptr_array_add(doubtful, path);
}

bool status_find_uncommitted(struct status *status, const GPtrArray *paths, GError **err)
{
	g_autoptr(GPtrArray) all = layout_list(status->layout, status->head, err);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) changed =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
	g_autoptr(GPtrArray) distinct = g_ptr_array_new();

	if (!all)
		return false;
	for_each_ptr(const char, path, paths)
		g_ptr_array_add(all, g_strdup(path));
	for_each_ptr(char, path, all) {
		if (!g_hash_table_add(seen, path))
			continue;
		g_ptr_array_add(distinct, path);
		enum sameness sameness = compare(status->files, status->head, path);
		if (sameness == CHANGED)
			g_hash_table_add(changed, g_strdup(path));
		else if (sameness == IN_DOUBT)
			add_doubt(doubtful, path);
	}
	if (doubtful->len && !ask_git(snapshot_repo(status->head), doubtful, changed, err))
		return false;
	for_each_ptr(const char, path, distinct)
		if (g_hash_table_contains(changed, path))
			g_ptr_array_add(status->uncommitted, g_strdup(path));
	return true;
}
