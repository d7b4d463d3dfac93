#include "settle/renamed.h"

#include "git/staging.h"
#include "memory/record-kind.h"
#include "memory/record.h"
#include "renumber/records.h"

/* A subtask is in no log, but keeps its title and its place below its parent. */
static char *follow_subtask(struct project *worktree, const char *path)
{
	struct record_name old, new;

	for_each_ptr(const char, other, snapshot_edited(worktree->files))
		if (subtask_name_parse(slice_of(path), &old) &&
		    subtask_name_parse(slice_of(other), &new) && old.subtask == new.subtask &&
		    slice_equal(old.slug, new.slug) && strcmp(path, other))
			return g_strdup(other);
	return NULL;
}

static bool add_new_name(struct project *staged, struct project *worktree, const char *path,
			 GPtrArray *names, GError **err)
{
	g_autofree char *new = follow_subtask(worktree, path);

	if (!new && !(new = record_follow(staged, worktree, path, err)))
		return false;
	g_autofree char *file = g_build_filename(worktree->repo->top, new, NULL);
	if (strcmp(new, path) && !strings_contain(snapshot_unmerged(staged->files), new) &&
	    (g_file_test(file, G_FILE_TEST_EXISTS) || g_file_test(file, G_FILE_TEST_IS_SYMLINK)))
		g_ptr_array_add(names, g_steal_pointer(&new));
	return true;
}

bool renamed_mark_added(struct project *worktree, GError **err)
{
	struct repo *repo = worktree->repo;
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	if (!record_kinds(repo)->len)
		return true;
	g_autoptr(GPtrArray) changes =
		changes_of_diff(repo, ARGS("diff-files", "--raw", "-z"), NULL, err);
	g_autoptr(Snapshot) index = changes ? snapshot_of_index(repo, err) : NULL;
	g_autoptr(Project) staged = index ? project_of(index, err) : NULL;
	if (!staged)
		return false;
	for_each_ptr(const struct file_change, change, changes)
		if (record_kind_above(repo, change->path) &&
		    !add_new_name(staged, worktree, change->path, names, err))
			return false;
	return !names->len || staging_mark_added(repo, names, err);
}
