#include "git/attribute.h"

#define WAS_UNSET "an attribute was unset"

bool attribute_is_unset(struct repo *repo, const char *name, const char *path, bool *unset,
			GError **err)
{
	struct process *git = g_datalist_get_data(&repo->caches, name);
	g_autofree char *escaped = g_strescape(path, NULL);
	g_autofree char *question = g_strconcat("\"", escaped, "\"\n", NULL);

	if (!git &&
	    (git = git_start(repo, ARGS("check-attr", "--stdin", name), ARGS("GIT_FLUSH=1"), err)))
		g_datalist_set_data_full(&repo->caches, name, git, (GDestroyNotify)process_free);
	if (!git)
		return false;
	g_autofree char *answer =
		process_send(git, slice_of(question)) ? process_receive_line(git) : NULL;
	*unset = answer && g_str_has_suffix(answer, ": unset");
	if (*unset)
		g_datalist_set_data(&repo->caches, WAS_UNSET, WAS_UNSET);
	return answer || error_fatal(err, "git check-attr ended early");
}

bool attribute_was_unset(struct repo *repo)
{
	return g_datalist_get_data(&repo->caches, WAS_UNSET);
}

bool path_is_ignored(const struct repo *repo, const char *path, bool *ignored, GError **err)
{
	g_autoptr(Process) git =
		git_start(repo, ARGS("check-ignore", "-q", "--no-index", "--", path), NULL, err);

	*ignored = !git || process_finish(git, slice_of(NULL)) != 1;
	if (!*ignored)
		return true;
	g_autoptr(GBytes) output = git_finish(g_steal_pointer(&git), slice_of(NULL), err);
	return output;
}
