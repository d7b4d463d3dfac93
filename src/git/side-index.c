#include "git/side-index.h"

#include <unistd.h>

#include "base/file.h"

#define SIDE_INDEX "agentera/side.index"

char *side_index_setting(const struct repo *repo)
{
	g_autofree char *path = repo_git_path(repo, SIDE_INDEX);

	return g_strconcat("GIT_INDEX_FILE=", path, NULL);
}

void side_index_remove(const struct repo *repo)
{
	g_autofree char *index = repo_git_path(repo, SIDE_INDEX);
	g_autofree char *lock = repo_git_path(repo, SIDE_INDEX ".lock");

	file_remove(index, NULL);
	file_remove(lock, NULL);
}

bool index_stage(const struct repo *repo, const char *const *env, const GPtrArray *paths,
		 GError **err)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for_each_ptr(const char, path, paths)
		git_add_field(list, path);
	return git_feed(repo,
			ARGS("update-index", "--add", "--remove", "--replace", "-z", "--stdin"),
			env, list, err);
}

bool side_index_fill(const struct repo *repo, const char *base, const GPtrArray *paths,
		     GError **err)
{
	g_autofree char *real = repo_git_path(repo, "index");
	g_autofree char *side = repo_git_path(repo, SIDE_INDEX);
	g_autofree char *setting = side_index_setting(repo);

	side_index_remove(repo);
	if (!file_make_parent(side, err))
		return false;
	/* Git never writes an index in place. The link lends file times, which saves reading. */
	G_GNUC_UNUSED int only_slower_without = link(real, side);
	return git_feed(repo, ARGS("read-tree", "--reset", "-i", "--no-recurse-submodules", base),
			ARGS(setting), NULL, err) &&
	       index_stage(repo, ARGS(setting), paths, err);
}
