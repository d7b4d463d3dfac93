#include "check/clean-merge.h"

#include <unistd.h>

#include "base/file.h"
#include "git/operation.h"
#include "history/follow.h"
#include "install/hook-script.h"
#include "memory/hunch.h"

struct clean_merge *clean_merge_open(struct repo *repo)
{
	struct clean_merge *merge = g_new(struct clean_merge, 1);
	g_autoptr(GStrvBuilder) commits = g_strv_builder_new();
	g_auto(GStrv) heads = operation_merge_heads();

	objects_prepare(repo);
	hunch_read_ahead(repo, "ORIG_HEAD");
	g_strv_builder_add(commits, "HEAD");
	g_strv_builder_addv(commits, (const char **)heads);
	merge->commits = g_strv_builder_end(commits);
	merge->parents = g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free);
	for (char **commit = merge->commits; *commit; commit++)
		g_ptr_array_add(merge->parents, snapshot_of_commit(repo, *commit));
	merge->files = snapshot_of_merge(merge->parents);
	return merge;
}

void clean_merge_free(struct clean_merge *merge)
{
	snapshot_free(merge->files);
	g_ptr_array_unref(merge->parents);
	g_strfreev(merge->commits);
	g_free(merge);
}

static bool keeps_numbers(const struct clean_merge *merge, struct ledger *ledger, const char *path)
{
	const struct log *repeating;

	for_each_ptr(struct snapshot, parent, merge->parents) {
		g_autoptr(Renumbering) moves = renumbering_new();
		if (!ledger_compare_file(ledger, path, (struct source){ parent, moves, NULL },
					 merge->files, NULL, NULL) ||
		    renumbering_moves_anything(moves))
			return false;
	}
	return ledger_find_new_repeats(ledger, merge->files, merge->parents, path, &repeating,
				       NULL) &&
	       !repeating;
}

static bool is_calm(const struct clean_merge *merge)
{
	g_autoptr(Ledger) ledger = ledger_open(merge->files, NULL);

	for (guint i = 0; ledger && i < ledger->paths->len; i++)
		if (!keeps_numbers(merge, ledger, ledger->paths->pdata[i]))
			return false;
	return ledger;
}

void clean_merge_note_calm(const struct clean_merge *merge)
{
	struct repo *repo = snapshot_repo(merge->files);
	g_autofree char *calm = repo_git_path(repo, CALM_FILE);
	g_autofree char *heads = repo_git_path(repo, "MERGE_HEAD");

	if (merge->parents->len == 2 && is_calm(merge) && file_make_parent(calm, NULL) &&
	    file_remove(calm, NULL)) {
		G_GNUC_UNUSED int only_slower_without = link(heads, calm);
	}
}
