#include "history/merge-base.h"

#include "git/ancestry.h"
#include "merge/merge.h"

static bool fold(struct project *const version[SIDES], GError **err)
{
	const GPtrArray *paths = project_paths(version[THEIRS], err);

	for (guint i = 0; paths && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		struct merge_request request = { .kind = project_kind(version[THEIRS], path) };
		bool same;
		if (!snapshot_same(version[BASE]->files, version[THEIRS]->files, path, &same, err))
			return false;
		for (enum side side = BASE; !same && side < SIDES; side++)
			if (!snapshot_read(version[side]->files, path, &request.text[side], err))
				return false;
		g_autoptr(MergeResult) result = same ? NULL : merge_ancestors(&request, err);
		if (!same && !result)
			return false;
		if (result)
			snapshot_put(version[OURS]->files, path, result->text);
	}
	return paths;
}

struct project *merge_base_project(struct repo *repo, const char *ours, const char *theirs,
				   GError **err)
{
	g_auto(GStrv) commits = ancestry_merge_bases(repo, ours, theirs, err);
	g_autoptr(Project) merged = commits ? project_at(repo, commits[0], err) : NULL;

	for (size_t i = 1; merged && commits[0] && commits[i]; i++) {
		g_autoptr(Project) base = merge_base_project(repo, commits[0], commits[i], err);
		g_autoptr(Project) other = base ? project_at(repo, commits[i], err) : NULL;
		if (!other || !fold((struct project *[]){ base, merged, other }, err))
			return NULL;
	}
	return g_steal_pointer(&merged);
}
