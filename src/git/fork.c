#include "git/fork.h"

#include "git/ancestry.h"
#include "git/trunk.h"

bool fork_find(struct repo *repo, const char *commit, const char *const *others,
	       struct object_id *fork, GError **err)
{
	g_autoptr(GPtrArray) args = g_ptr_array_new_with_free_func(g_free);
	struct object_id own, other;

	*fork = (struct object_id){ "" };
	if (!object_resolve(repo, commit, &own, err))
		return false;
	g_ptr_array_add(args, g_strdup("merge-base"));
	g_ptr_array_add(args, g_strdup(own.hex));
	for (; *others; others++) {
		if (!object_resolve(repo, *others, &other, err))
			return false;
		if (!strcmp(other.hex, own.hex))
			*fork = own;
		if (*other.hex)
			g_ptr_array_add(args, g_strdup(other.hex));
	}
	if (*fork->hex || !*own.hex || args->len == 2)
		return true;
	g_ptr_array_add(args, NULL);
	g_autoptr(Process) git = git_start(repo, (const char *const *)args->pdata, NULL, err);
	/* Git fails without a word for unrelated histories, and loudly for those that are cut. */
	if (git && process_finish(git, slice_of(NULL)) && (!git->err->len || ancestry_is_cut(repo)))
		return true;
	g_autoptr(GBytes) line = git_finish(g_steal_pointer(&git), slice_of(NULL), err);
	*fork = object_id_of(slice_trim(slice_of_bytes(line)));
	return line;
}

GPtrArray *fork_trunk_tips(struct repo *repo, GError **err)
{
	objects_prepare(repo);
	const struct trunk *trunk = trunk_of(repo, err);

	if (!trunk)
		return NULL;
	GPtrArray *tips = g_ptr_array_new();
	if (trunk->checked_out)
		g_ptr_array_add(tips, "HEAD");
	else
		g_ptr_array_extend(tips, trunk->local, NULL, NULL);
	g_ptr_array_extend(tips, trunk->published, NULL, NULL);
	g_ptr_array_add(tips, NULL);
	return tips;
}
