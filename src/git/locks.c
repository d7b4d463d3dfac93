#include "git/locks.h"

#include <glib/gstdio.h>

#include "git/worktree.h"

#define PATIENCE G_TIME_SPAN_SECOND

static bool is_released_by(const char *path, gint64 deadline)
{
	while (g_file_test(path, G_FILE_TEST_EXISTS)) {
		if (g_get_monotonic_time() > deadline)
			return false;
		g_usleep(2 * G_TIME_SPAN_MILLISECOND);
	}
	return true;
}

bool locks_await_index(const struct repo *repo, GError **err)
{
	g_autofree char *path = repo_git_path(repo, "index.lock");

	if (is_released_by(path, g_get_monotonic_time() + PATIENCE))
		return true;
	error_refuse(err, "another git process holds the index");
	return error_hint(err, "if none is running, remove '%s'", path);
}

static void find_locks(const char *folder, bool deep, GPtrArray *found)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		if (g_str_has_suffix(name, ".lock"))
			g_ptr_array_add(found, g_steal_pointer(&path));
		else if (deep)
			find_locks(path, deep, found);
	}
}

static GPtrArray *possible_locks(const struct repo *repo)
{
	static const char *const shared[] = { "packed-refs.lock", "packed-refs.new", "config.lock",
					      "objects/maintenance.lock",
					      "reftable/tables.list.lock" };
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *branches = g_build_filename(repo->common_dir, "refs/heads", NULL);

	find_locks(repo->git_dir, false, paths);
	find_locks(branches, true, paths);
	g_ptr_array_add(paths, repo_git_path(repo, "reftable/tables.list.lock"));
	for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
		g_ptr_array_add(paths, g_build_filename(repo->common_dir, shared[i], NULL));
	return paths;
}

static bool clear_scratch(const struct repo *repo, gint64 started, GError **err)
{
	g_autoptr(FileLock) lock = worktree_lock(repo, err);
	g_autoptr(GPtrArray) paths = lock && worktree_clear_temporaries(repo, err)
					     ? worktree_find(repo, FIND_UNTRACKED,
							     ARGS(":(glob).merge_file_??????"), err)
					     : NULL;

	for (guint i = 0; paths && i < paths->len; i++) {
		g_autofree char *path = g_build_filename(repo->top, paths->pdata[i], NULL);
		if (file_written_at(path) >= started)
			g_unlink(path);
	}
	return paths;
}

bool locks_recover(const struct repo *repo, gint64 started, GError **err)
{
	g_autoptr(GPtrArray) paths = possible_locks(repo);
	g_autoptr(GPtrArray) held = g_ptr_array_new();
	gint64 deadline = g_get_monotonic_time() + PATIENCE;

	for_each_ptr(char, path, paths)
		if (!strings_contain(held, path) && !is_released_by(path, deadline))
			g_ptr_array_add(held, path);
	if (!held->len)
		return clear_scratch(repo, started, err);
	error_refuse(err,
		     "an earlier command was interrupted, and git's lock files are in the way");
	for_each_ptr(const char, path, held)
		error_hint(err, "if no git process is running, remove '%s'", path);
	return false;
}
