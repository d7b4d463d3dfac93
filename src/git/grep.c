#include "git/grep.h"

#define NO_MATCH 1

GPtrArray *grep_files(const struct repo *repo, const char *commit, const char *expression,
		      GError **err)
{
	g_autoptr(Process) git =
		git_start(repo,
			  ARGS("grep", "--no-color", "--no-recurse-submodules", "-lzIiE", "-e",
			       expression, commit ? commit : "--", commit ? "--" : NULL),
			  NULL, err);

	if (!git)
		return NULL;
	g_autoptr(GBytes) listing =
		process_finish(git, slice_of(NULL)) == NO_MATCH
			? g_bytes_new(NULL, 0)
			: git_finish(g_steal_pointer(&git), slice_of(NULL), err);
	struct slice rest = slice_of_bytes(listing);
	if (!listing)
		return NULL;
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	for (const char *path; rest.len && (path = git_next_field(&rest));)
		g_ptr_array_add(paths,
				g_strdup(commit ? path + strlen(commit) + strlen(":") : path));
	return paths;
}
