#include "git/sparse.h"

#include "base/file.h"
#include "git/locks.h"
#include "git/object.h"

/* Each line is "TAG MODE ID STAGE\tPATH". The tag S is for skipped, and a file's mode is 100xxx. */
static void add_skipped(GHashTable *skipped, struct slice lines)
{
	for (const char *line; (line = git_next_field(&lines));) {
		const char *id = line + strlen("S 100644 ");
		if (g_str_has_prefix(line, "S 100"))
			g_hash_table_insert(skipped, g_strdup(strchr(line, '\t') + 1),
					    g_strndup(id, strcspn(id, " ")));
	}
}

/*
 * Lends a table from path to blob id. It covers the top-level folder of `path`: the whole index
 * may be huge, and a process for each file would be slow too.
 */
static GHashTable *skipped_near(const struct repo *repo, const char *path, GError **err)
{
	g_autofree char *top = *path ? g_strndup(path, strcspn(path, "/")) : g_strdup(".");
	bool sparse = repo_git_path_exists(repo, "info/sparse-checkout");
	g_autofree char *key = g_strconcat("skipped/", sparse ? top : "", NULL);
	GData **caches = (GData **)&repo->caches;
	GHashTable *skipped = g_datalist_get_data(caches, key);
	g_autoptr(GBytes) lines = NULL;

	if (skipped)
		return skipped;
	if (sparse && !(lines = git_read(repo,
					 ARGS("--literal-pathspecs", "ls-files", "-z", "-t",
					      "--stage", "--", top),
					 err)))
		return NULL;
	skipped = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	add_skipped(skipped, slice_of_bytes(lines));
	g_datalist_set_data_full(caches, key, skipped, (GDestroyNotify)g_hash_table_unref);
	return skipped;
}

bool sparse_list(const struct repo *repo, const char *folder, GHashTable *paths, GError **err)
{
	GHashTable *skipped = skipped_near(repo, folder, err);
	g_autoptr(GList) all = skipped ? g_hash_table_get_keys(skipped) : NULL;

	for (const GList *path = all; path; path = path->next)
		if (path_is_below(path->data, folder))
			g_hash_table_add(paths, g_strdup(path->data));
	return skipped;
}

bool sparse_read(const struct repo *repo, const char *path, GBytes **content, GError **err)
{
	GHashTable *skipped = skipped_near(repo, path, err);
	const char *id = skipped ? g_hash_table_lookup(skipped, path) : NULL;

	*content = NULL;
	if (!id)
		return skipped;
	return object_read_known((struct repo *)repo, id, content, err) || error_in_file(err, path);
}

bool sparse_check_out(const struct repo *repo, const char *path, GError **err)
{
	g_autofree char *file = g_build_filename(repo->top, path, NULL);

	if (g_file_test(file, G_FILE_TEST_EXISTS))
		return true;
	GHashTable *skipped = skipped_near(repo, path, err);
	if (!skipped || !g_hash_table_remove(skipped, path))
		return skipped;
	/* In the other order, a kill between the two would leave the file deleted. */
	return locks_await_index(repo, err) &&
	       git_run(repo, ARGS("checkout-index", "--ignore-skip-worktree-bits", "--", path),
		       err) &&
	       git_run(repo, ARGS("update-index", "--no-skip-worktree", "--", path), err);
}
