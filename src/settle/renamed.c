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

static bool is_on_disk(const struct repo *repo, const char *path)
{
	g_autofree char *file = g_build_filename(repo->top, path, NULL);

	return g_file_test(file, G_FILE_TEST_EXISTS) || g_file_test(file, G_FILE_TEST_IS_SYMLINK);
}

/* `entry` is as the index has it. `olds` gets its removal, and `news` itself under its new name. */
static bool add_rename(struct project *staged, struct project *worktree,
		       const struct file_change *entry, GPtrArray *olds, GPtrArray *news,
		       GError **err)
{
	g_autofree char *new = follow_subtask(worktree, entry->path);

	if (!new && !(new = record_follow(staged, worktree, entry->path, err)))
		return false;
	if (!strcmp(new, entry->path) || !is_on_disk(worktree->repo, new) ||
	    strings_contain(snapshot_unmerged(staged->files), new) ||
	    strings_contain(snapshot_unmerged(staged->files), entry->path))
		return true;
	changes_add(olds, entry->path, 0, &entry->id);
	changes_add(news, new, entry->mode, &entry->id);
	return true;
}

bool renamed_stage(struct project *worktree, GError **err)
{
	struct repo *repo = worktree->repo;
	g_autoptr(GPtrArray) olds = changes_new(), news = changes_new();

	if (!record_kinds(repo)->len)
		return true;
	g_autoptr(GPtrArray) entries =
		changes_of_diff(repo, ARGS("diff-files", "-R", "--raw", "-z"), NULL, err);
	g_autoptr(Snapshot) index = entries ? snapshot_of_index(repo, err) : NULL;
	g_autoptr(Project) staged = index ? project_of(index, err) : NULL;
	if (!staged)
		return false;
	for_each_ptr(const struct file_change, entry, entries)
		if (entry->mode && record_kind_above(repo, entry->path) &&
		    !add_rename(staged, worktree, entry, olds, news, err))
			return false;
	/* All leave first, since one may be moving to where another is now. */
	g_ptr_array_extend_and_steal(olds, g_steal_pointer(&news));
	return !olds->len || staging_take(repo, olds, err);
}
