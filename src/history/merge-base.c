#include "history/merge-base.h"

#include "git/ancestry.h"
#include "memory/record-kind.h"
#include "memory/record.h"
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

static bool add_records(struct project *base, struct project *other, const struct kind *kind,
			GError **err)
{
	const struct log *own, *theirs;
	GBytes *text;

	if (!project_log(base, kind, kind->path, &own, err) ||
	    !project_log(other, kind, kind->path, &theirs, err))
		return false;
	for (const struct entry *entry = theirs->entries; entry < log_end(theirs); entry++) {
		if (entry->lacks_slug || record_find(own, entry->title, entry->number))
			continue;
		g_autofree char *path = record_path(entry);
		if (!snapshot_read(other->files, path, &text, err))
			return false;
		snapshot_put(base->files, path, text);
	}
	return true;
}

bool merge_base_add_records(struct project *base, const char *ours, const char *theirs,
			    GError **err)
{
	g_auto(GStrv) commits = ancestry_merge_bases(base->repo, ours, theirs, err);

	for (size_t i = 1; commits && commits[0] && commits[i]; i++) {
		g_autoptr(Project) other = project_at(base->repo, commits[i], err);
		if (!other)
			return false;
		for_each_ptr(const struct kind, kind, record_kinds(base->repo))
			if (!add_records(base, other, kind, err))
				return false;
	}
	return commits;
}
