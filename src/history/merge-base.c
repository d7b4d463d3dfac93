#include "history/merge-base.h"

#include "merge/merge.h"

struct process *ancestor_search(struct repo *repo, const char *ours, const char *theirs,
				GError **err)
{
	return git_start(repo, ARGS("merge-base", "--all", ours, theirs), NULL, err);
}

char **ancestor_commits(struct repo *repo, const char *ours, const char *theirs, GError **err)
{
	return ancestor_found(ancestor_search(repo, ours, theirs, err), err);
}

char **ancestor_found(struct process *search, GError **err)
{
	if (search && process_finish(search, slice_of(NULL)) == 1 && !search->err->len) {
		process_free(search);
		return g_new0(char *, 1);
	}
	g_autoptr(GBytes) output = git_finish(search, slice_of(NULL), err);
	g_autofree char *lines = slice_dup(slice_trim(slice_of_bytes(output)));
	return output ? g_strsplit(lines, "\n", -1) : NULL;
}

static bool fold(const struct ledger *ledger, struct snapshot *const version[SIDES], GError **err)
{
	for_each_ptr(const char, path, ledger->paths) {
		struct merge_request request = { .kind = layout_classify(ledger->layout, path) };
		bool same;
		if (!snapshot_same(version[BASE], version[THEIRS], path, &same, err))
			return false;
		for (enum side side = BASE; !same && side < SIDES; side++)
			if (!snapshot_read(version[side], path, &request.text[side], err))
				return false;
		g_autoptr(MergeResult) result = same ? NULL : merge_ancestors(&request, err);
		if (!same && !result)
			return false;
		if (result)
			snapshot_put(version[OURS], path, result->text);
	}
	return true;
}

struct snapshot *ancestor_files(struct repo *repo, const struct ledger *ledger, char **commits,
				GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_commit(repo, commits[0]);

	for (size_t i = 1; commits[0] && commits[i]; i++) {
		g_auto(GStrv) older = ancestor_commits(repo, commits[0], commits[i], err);
		g_autoptr(Snapshot) base = older ? ancestor_files(repo, ledger, older, err) : NULL;
		g_autoptr(Snapshot) other = snapshot_of_commit(repo, commits[i]);
		if (!base || !fold(ledger, (struct snapshot *[]){ base, files, other }, err))
			return NULL;
	}
	return g_steal_pointer(&files);
}
