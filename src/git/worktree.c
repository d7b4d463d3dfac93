#include "git/worktree.h"

#include <errno.h>

#include "git/save.h"
#include "git/sparse.h"

#define LOCK_PATH "agentera/files.flock"
#define LISTED_CACHE "listed"

GPtrArray *worktree_find_tracked(const struct repo *repo, const GPtrArray *pathspecs, GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_add_many(builder, "ls-files", "-z", "--deduplicate", "--", NULL);
	for_each_ptr(const char, pathspec, pathspecs)
		g_strv_builder_add(builder, pathspec);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	return git_fields(git_read(repo, (const char *const *)args, err));
}

bool worktree_path_is_inside(const char *path)
{
	g_auto(GStrv) parts = g_strsplit(path, "/", -1);

	for (char **part = parts; *part; part++)
		if (!strcmp(*part, "..") || !g_ascii_strcasecmp(*part, ".git"))
			return false;
	return *path && !g_path_is_absolute(path);
}

/* realpath() of as much as exists, with the rest put back. NULL for a link to nowhere. */
static char *resolve(const char *path)
{
	char *real = realpath(path, NULL);

	if (real || (errno != ENOENT && errno != ENOTDIR) ||
	    g_file_test(path, G_FILE_TEST_IS_SYMLINK))
		return real;
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *name = g_path_get_basename(path);
	g_autofree char *real_folder = resolve(folder);
	return real_folder ? g_build_filename(real_folder, name, NULL) : NULL;
}

char *worktree_locate(const struct repo *repo, const char *path, GError **err)
{
	g_autofree char *joined = g_build_filename(repo->top, path, NULL);
	g_autofree char *real = worktree_path_is_inside(path) ? resolve(joined) : NULL;
	size_t len = strlen(repo->top);

	if (real && g_str_has_prefix(real, repo->top) && real[len] == '/' &&
	    worktree_path_is_inside(real + len + 1))
		return g_steal_pointer(&real);
	error_refuse(err, "'%s' does not lead to a place in the work tree", path);
	return NULL;
}

static GHashTable *listed_paths(const struct repo *repo)
{
	GData **caches = (GData **)&repo->caches;

	if (!g_datalist_get_data(caches, LISTED_CACHE))
		g_datalist_set_data_full(
			caches, LISTED_CACHE,
			g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
			(GDestroyNotify)g_hash_table_unref);
	return g_datalist_get_data(caches, LISTED_CACHE);
}

/*
 * To git "todo.md" is not "TODO.md", so nothing would merge or check it as that. But if git tracks
 * `path`, the file on disk is that one, whatever its case. `*other` is NULL unless it is a
 * stranger.
 */
static bool find_stranger(const struct repo *repo, const char *path, char **other, GError **err)
{
	g_autofree char *joined = g_build_filename(repo->top, path, NULL);
	g_autofree char *name = file_other_name(joined, listed_paths(repo));
	g_autofree char *tracked =
		name ? git_read_line(repo, ARGS("--literal-pathspecs", "ls-files", "--", path), err)
		     : NULL;

	*other = tracked && !*tracked ? g_steal_pointer(&name) : NULL;
	return !name || tracked;
}

bool worktree_read_disk(const struct repo *repo, const char *path, GBytes **content, GError **err)
{
	g_autofree char *real = worktree_locate(repo, path, err), *stranger = NULL;

	*content = NULL;
	if (!real || !find_stranger(repo, path, &stranger, err))
		return false;
	/* Opening a named pipe would wait for ever. */
	if (!g_file_test(real, G_FILE_TEST_IS_REGULAR) && g_file_test(real, G_FILE_TEST_EXISTS))
		return error_refuse(err, "'%s' is not a regular file", path);
	return stranger || file_read(real, content, err);
}

bool worktree_read(const struct repo *repo, const char *path, GBytes **content, GError **err)
{
	return worktree_read_disk(repo, path, content, err) &&
	       (*content || sparse_read(repo, path, content, err));
}

bool worktree_write(const struct repo *repo, const char *path, GBytes *content, GError **err)
{
	g_autofree char *real = worktree_locate(repo, path, err), *stranger = NULL;

	if (!real || !find_stranger(repo, path, &stranger, err))
		return false;
	if (stranger) {
		error_refuse(err, "'%s' would overwrite '%s', as this file system ignores case",
			     path, stranger);
		return error_hint(err, "if they are meant to be one file, rename it with 'git mv'");
	}
	if (!sparse_check_out(repo, path, err))
		return false;
	return content ? file_replace(real, slice_of_bytes(content), 0, err)
		       : file_remove(real, err);
}

GPtrArray *worktree_find(const struct repo *repo, enum find which, const char *const *pathspecs,
			 GError **err)
{
	static const char *const options[] = {
		[FIND_UNTRACKED] = "--exclude=!" FILE_TEMPORARY_PREFIX "*",
		[FIND_IGNORED] = "--ignored",
		[FIND_UNIGNORED] = "--cached",
	};
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_add_many(builder, "ls-files", "-z", "--others", "--exclude-standard",
				options[which], "--", NULL);
	g_strv_builder_addv(builder, (const char **)pathspecs);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	return git_fields(git_read(repo, (const char *const *)args, err));
}

GPtrArray *worktree_merge_attributes(const struct repo *repo, const GString *paths, GError **err)
{
	return git_fields(git_ask(repo, ARGS("check-attr", "-z", "--stdin", "merge"), NULL,
				  slice_of_string(paths), err));
}

bool worktree_clear_temporaries(const struct repo *repo, GError **err)
{
	g_autoptr(GPtrArray) paths = worktree_find(
		repo, FIND_UNTRACKED, ARGS(":(glob)**/" FILE_TEMPORARY_PREFIX "??????"), err);

	for (guint i = 0; paths && i < paths->len; i++) {
		g_autofree char *path = g_build_filename(repo->top, paths->pdata[i], NULL);
		file_remove_idle(path);
	}
	return paths;
}

bool git_dir_is_read_only(const struct repo *repo)
{
	g_autofree char *path = repo_git_path(repo, LOCK_PATH);

	return file_is_barred(path);
}

/* Everyone locks the git dir too, since that is all that a writer in a sandbox can lock. */
static struct file_lock *take_lock(const struct repo *repo, GError **err)
{
	g_autofree char *path = repo_git_path(repo, LOCK_PATH);
	struct file_lock *lock = NULL;

	if (!file_is_barred(path) && !(lock = file_lock(path, err)))
		return NULL;
	return file_lock_folder(lock, repo->git_dir, err);
}

struct file_lock *worktree_lock(const struct repo *repo, GError **err)
{
	g_autoptr(FileLock) lock = take_lock(repo, err);

	/* What stays is only litter, and no reason to refuse a write. */
	if (lock && lock->abandoned)
		worktree_clear_temporaries(repo, NULL);
	return lock && save_resume(repo, err) ? g_steal_pointer(&lock) : NULL;
}
