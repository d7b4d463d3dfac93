#include "git/staging.h"

#include <unistd.h>

#include "git/locks.h"
#include "git/worktree.h"

#define SIDE_FILE "agentera/side.index"
#define FED_PATHS "--pathspec-from-file=-", "--pathspec-file-nul"

/* The change to the environment that makes git use it; NULL if none is needed. */
static char *setting_for(const struct repo *repo, enum index_file index)
{
	return index == SIDE_INDEX
		       ? g_strconcat("GIT_INDEX_FILE=", repo->git_dir, "/" SIDE_FILE, NULL)
		       : NULL;
}

void side_index_remove(const struct repo *repo)
{
	g_autofree char *index = repo_git_path(repo, SIDE_FILE);
	g_autofree char *lock = repo_git_path(repo, SIDE_FILE ".lock");

	file_remove(index, NULL);
	file_remove(lock, NULL);
}

bool side_index_fill(const struct repo *repo, const char *base, const GPtrArray *paths,
		     GError **err)
{
	g_autofree char *real = repo_git_path(repo, "index");
	g_autofree char *side = repo_git_path(repo, SIDE_FILE);
	g_autofree char *setting = setting_for(repo, SIDE_INDEX);

	side_index_remove(repo);
	if (!file_make_parent(side, err))
		return false;
	/* Git never writes an index in place. The link lends file times, which saves reading. */
	G_GNUC_UNUSED int only_slower_without = link(real, side);
	return git_feed(repo, ARGS("read-tree", "--reset", "-i", "--no-recurse-submodules", base),
			ARGS(setting), NULL, err) &&
	       staging_add(repo, SIDE_INDEX, paths, err);
}

char *side_index_tree(const struct repo *repo, GError **err)
{
	g_autofree char *setting = setting_for(repo, SIDE_INDEX);
	g_autoptr(GBytes) id =
		git_ask(repo, ARGS("write-tree"), ARGS(setting), slice_of(NULL), err);

	return id ? slice_dup(slice_trim(slice_of_bytes(id))) : NULL;
}

bool staging_add(const struct repo *repo, enum index_file index, const GPtrArray *paths,
		 GError **err)
{
	g_autofree char *setting = setting_for(repo, index);
	g_autoptr(GString) list = g_string_new(NULL);

	for_each_ptr(const char, path, paths)
		git_add_field(list, path);
	return git_feed(repo,
			ARGS("update-index", "--add", "--remove", "--replace", "-z", "--stdin"),
			ARGS(setting), list, err);
}

GPtrArray *staging_changes(const struct repo *repo, enum index_file index, const char *base,
			   GError **err)
{
	g_autofree char *setting = setting_for(repo, index);

	return changes_of_diff(repo, ARGS("diff-index", "--cached", "--raw", "-z", base),
			       ARGS(setting), err);
}

int staging_commit(const struct repo *repo, enum index_file index, const char *message,
		   char **words, GError **err)
{
	g_autofree char *setting = setting_for(repo, index);

	return git_converse(repo, ARGS("commit", "--quiet", "-m", message), ARGS(setting), words,
			    err);
}

/* An editor's `git status` can take the lock between our wait and our turn. */
bool staging_take(const struct repo *repo, const GPtrArray *changes, GError **err)
{
	g_autoptr(GString) entries = g_string_new(NULL);

	for_each_ptr(const struct file_change, change, changes) {
		g_string_append_printf(entries, "%o %s\t", change->mode, change->id.hex);
		git_add_field(entries, change->path);
	}
	for (int tries = 3; tries--;)
		if (locks_await_index(repo, tries ? NULL : err) &&
		    git_feed(repo, ARGS("update-index", "-z", "--index-info"), NULL, entries,
			     tries ? NULL : err))
			return true;
	return false;
}

bool staging_reset(const struct repo *repo, bool marks_added, GError **err)
{
	const char *marks = marks_added ? "--intent-to-add" : "--no-intent-to-add";

	return git_run(repo, ARGS("reset", "--quiet", marks, "--", "."), err);
}

static void add_pathspec(GString *pathspecs, const char *path)
{
	git_add_field(g_string_append(pathspecs, ":(literal)"), path);
}

/* Removals go first: git cannot in one step put a file back where a folder has taken its place. */
bool staging_restore(const struct repo *repo, const char *source, const GPtrArray *changes,
		     bool on_disk, GError **err)
{
	g_autoptr(GString) removals = g_string_new(NULL), others = g_string_new(NULL);
	const char *const *args = ARGS("restore", "--source", source, "--staged",
				       on_disk ? "--worktree" : "--no-worktree", FED_PATHS);

	for_each_ptr(const struct file_change, change, changes)
		add_pathspec(change->staged == 'D' ? removals : others, change->path);
	return (!removals->len || git_feed(repo, args, NULL, removals, err)) &&
	       (!others->len || git_feed(repo, args, NULL, others, err));
}

bool staging_stash(const struct repo *repo, const char *message, const GPtrArray *paths,
		   GError **err)
{
	g_autoptr(GString) pathspecs = g_string_new(NULL);

	for_each_ptr(const char, path, paths)
		add_pathspec(pathspecs, path);
	return git_feed(repo, ARGS("stash", "push", "--quiet", "--all", "-m", message, FED_PATHS),
			NULL, pathspecs, err);
}

bool staging_list_unwatched(const struct repo *repo, GPtrArray *paths, GError **err)
{
	g_autoptr(GBytes) lines = git_read(repo, ARGS("ls-files", "-z", "-v"), err);
	struct slice rest = slice_of_bytes(lines);

	for (const char *line; (line = git_next_field(&rest));) {
		const char *path = line + strlen("H ");
		/* H is the tag of any other file. */
		g_autofree char *file =
			*line != 'H' ? g_build_filename(repo->top, path, NULL) : NULL;
		if (file && g_file_test(file, G_FILE_TEST_IS_REGULAR))
			g_ptr_array_add(paths, g_strdup(path));
	}
	return lines;
}
