#include "history/uncommitted.h"

#include <sys/stat.h>

#include "git/changes.h"
#include "git/rewrite.h"
#include "git/worktree.h"
#include "history/meaning.h"

#define SIZE_LIMIT (1 << 20)

static GPtrArray *find_paths(struct repo *repo, bool edited_too, GError **err)
{
	g_autoptr(GPtrArray) changes =
		edited_too ? changes_of_diff(repo, ARGS("diff-index", "--raw", "-z", "HEAD"), NULL,
					     err)
			   : g_ptr_array_new();
	GPtrArray *paths = changes ? worktree_find(repo, FIND_UNTRACKED, ARGS("."), err) : NULL;

	if (paths)
		for_each_ptr(const struct file_change, change, changes)
			g_ptr_array_add(paths, g_strdup(change->path));
	return paths;
}

/*
 * NULL for a stray file that is large, unreadable or a link to elsewhere, which must not hold up a
 * merge. Git has given the name, so there is no need to list its folder for the letter case.
 */
static GBytes *read_listed(const struct repo *repo, const char *path)
{
	g_autofree char *real = worktree_locate(repo, path, NULL);
	GBytes *text = NULL;
	struct stat status;

	if (real && !stat(real, &status) && S_ISREG(status.st_mode) && status.st_size <= SIZE_LIMIT)
		file_read(real, &text, NULL);
	return text;
}

static bool add_file(struct project *project, const struct renumbering *numbers, const char *path,
		     GHashTable *meanings, GError **err)
{
	g_autoptr(GBytes) text = read_listed(project->repo, path);
	GBytes *committed;

	g_autoptr(Sites) sites = sites_find(text, path, project->repo);
	if (!sites->all->len)
		return true;
	if (!snapshot_read_usable(project->files, path, &committed, err))
		return false;
	g_autoptr(Sites) known = sites_find(committed, path, project->repo);
	for_each_ptr(struct site, site, sites->all) {
		site->numbers = numbers;
		site->is_doubtful = true;
	}
	sites_trace(sites, known->all, path, false);
	return meanings_add(meanings, project, path, g_steal_pointer(&sites), err);
}

bool uncommitted_list(struct project *project, const struct renumbering *numbers, bool edited_too,
		      GPtrArray *list, GError **err)
{
	if (!renumbering_moves_anything(numbers))
		return true;
	g_autoptr(GHashTable) meanings = meanings_new();
	g_autoptr(GPtrArray) paths = find_paths(project->repo, edited_too, err);
	if (!paths)
		return false;
	for_each_ptr(const char, path, paths)
		if ((edited_too || !project_kind(project, path)) &&
		    !add_file(project, numbers, path, meanings, err))
			return false;
	g_ptr_array_extend_and_steal(list, meanings_list(meanings, project));
	return true;
}

char *uncommitted_add_to_stash(struct repo *repo, const char *stash, const GPtrArray *list,
			       GError **err)
{
	g_autoptr(Commit) commit = commit_read(repo, stash, err);
	g_autoptr(Snapshot) files = snapshot_of_commit(repo, stash);
	g_autoptr(Snapshot) disk = snapshot_of_disk(repo);
	struct object_id copy;

	if (!commit)
		return NULL;
	for_each_ptr(const struct stale_mention, mention, list) {
		GBytes *text;
		if (!snapshot_read(disk, mention->path, &text, err))
			return NULL;
		snapshot_put(files, mention->path, text);
	}
	g_autoptr(Pack) pack = pack_new(repo, &commit->id);
	return commit_rewrite(pack, commit, files, &copy, err) && pack_store(pack, err)
		       ? g_strdup(copy.hex)
		       : NULL;
}
