#include "features/experiment/bench.h"

#include "check/secrets.h"
#include "features/experiment/guard.h"
#include "git/locks.h"
#include "git/staging.h"
#include "git/worktree.h"

GPtrArray *bench_status(const struct bench *bench, GError **err)
{
	return changes_in_worktree(
		bench->repo, ARGS("--ignored=matching", "--ignore-submodules=untracked"), err);
}

/* Stands for the file's content; or, if it cannot be read or is too large, for its last change. */
static char *seal_of(const struct bench *bench, const char *path)
{
	g_autofree char *file = g_build_filename(bench->repo->top, path, NULL);
	g_autoptr(GBytes) content = NULL;
	guint64 seal = worktree_read(bench->repo, path, &content, NULL)
			       ? slice_hash(slice_of_bytes(content))
			       : (guint64)file_written_at(file);

	return g_strdup_printf("/%" G_GINT64_MODIFIER "x/%s", seal, path);
}

bool bench_seal_guarded(const struct bench *bench, const GPtrArray *status,
			const GPtrArray *guarded, GError **err)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for_each_ptr(const struct file_change, change, status)
		if (change->staged == '?' && guard_covers(guarded, change->path)) {
			g_autofree char *seal = seal_of(bench, change->path);
			git_add_field(list, seal);
		}
	return file_replace(bench->seals_path, slice_of_string(list), 0, err);
}

static bool is_sealed(const struct bench *bench, struct slice seals, const char *path)
{
	g_autofree char *seal = seal_of(bench, path);

	return memmem(seals.ptr, seals.len, seal, strlen(seal) + 1);
}

static bool is_repository(const struct bench *bench, const char *path)
{
	g_autofree char *dot_git = g_build_filename(bench->repo->top, path, ".git", NULL);

	return g_file_test(dot_git, G_FILE_TEST_EXISTS);
}

GPtrArray *bench_find_change(const struct bench *bench, const GPtrArray *status,
			     const GPtrArray *guarded, GError **err)
{
	g_autoptr(GPtrArray) taken = g_ptr_array_new();
	g_autoptr(GPtrArray) left_out = g_ptr_array_new();
	g_autoptr(GBytes) seals = NULL;

	if (!file_read(bench->seals_path, &seals, err))
		return NULL;
	for_each_ptr(struct file_change, change, status) {
		if (change->staged == '!' || layout_is_memory(bench->layout, change->path))
			continue;
		if (change->staged == '?' && !guard_covers(guarded, change->path)) {
			g_ptr_array_add(left_out, change->path);
			continue;
		}
		if (change->staged == '?' && is_sealed(bench, slice_of_bytes(seals), change->path))
			continue;
		if (is_repository(bench, change->path)) {
			error_refuse(
				err,
				"'%s' is a repository of its own, in which a try cannot be reverted",
				change->path);
			return NULL;
		}
		g_ptr_array_add(taken, change);
	}
	g_autofree char *list = strings_list(left_out);
	if (left_out->len)
		strings_add(bench->notes,
			    "warning: untracked files are no part of a try; "
			    "'git add' those that belong to it:%s",
			    list);
	return g_steal_pointer(&taken);
}

bool bench_commit(const struct bench *bench, const GPtrArray *changes, const char *message,
		  const char *before, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	g_autofree char *said = NULL;

	for_each_ptr(const struct file_change, change, changes)
		if (change->unstaged != ' ')
			g_ptr_array_add(paths, change->path);
	if (!locks_await_index(bench->repo, err) ||
	    !staging_add(bench->repo, USER_INDEX, paths, err))
		return false;
	g_autoptr(GPtrArray) staged = staging_changes(bench->repo, USER_INDEX, "HEAD", err);
	if (!staged || !secrets_refuse(bench->repo, staged, ARGS("HEAD", before), err))
		return false;
	int status = staging_commit(bench->repo, USER_INDEX, message, &said, err);
	repo_forget(bench->repo);
	if (status > 0)
		error_refuse(err, "the commit was refused%s%s", said ? "\n" : "", said ? said : "");
	else if (said)
		g_ptr_array_add(bench->notes, g_steal_pointer(&said));
	return !status;
}

bool bench_unstage(const struct bench *bench, const GPtrArray *status, enum later_edits edits,
		   GError **err)
{
	/* An added file stays part of the next try. But `git stash` fails beside such a mark. */
	for_each_ptr(const struct file_change, change, status)
		if (change->staged != ' ' && !change_is_untracked(change))
			return staging_reset(bench->repo, edits == EDITS_STAY, err);
	return true;
}

/* Borrows the paths. */
static GHashTable *by_path(const GPtrArray *changes)
{
	GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);

	for_each_ptr(struct file_change, change, changes)
		g_hash_table_insert(table, change->path, change);
	return table;
}

/*
 * Sorts the changes of `undoing` by whether their files still are as the commit left them.
 * `at_risk` gets the path of each edit, and of each untracked file that is in the way.
 */
static bool sort_paths(const struct bench *bench, const char *commit, const GPtrArray *undoing,
		       const GPtrArray *status, GPtrArray *intact, GPtrArray *edited,
		       GPtrArray *at_risk, GError **err)
{
	g_autoptr(GPtrArray) later = changes_between(bench->repo, commit, "HEAD", err);

	if (!later)
		return false;
	g_autoptr(GHashTable) committed = by_path(later);
	g_autoptr(GHashTable) uncommitted = by_path(status);
	for_each_ptr(struct file_change, change, undoing) {
		const struct file_change *since = g_hash_table_lookup(committed, change->path);
		if (layout_is_memory(bench->layout, change->path))
			continue;
		if (!since) {
			char *risked =
				g_hash_table_contains(uncommitted, change->path)
					? g_strdup(change->path)
					: changes_find_obstacle(bench->repo, status, change->path);
			g_ptr_array_add(risked ? edited : intact, change);
			if (risked)
				g_ptr_array_add(at_risk, risked);
		} else if (strcmp(since->id.hex, change->id.hex)) {
			strings_add(bench->notes,
				    "warning: '%s' is not reverted: a later "
				    "commit has changed it",
				    change->path);
		}
	}
	return true;
}

static bool stash(const struct bench *bench, const char *commit, const GPtrArray *at_risk,
		  GError **err)
{
	g_autofree char *message = g_strconcat("edits made on top of the try ", commit, NULL);
	g_autofree char *list = strings_list(at_risk);

	if (!at_risk->len)
		return true;
	if (!staging_stash(bench->repo, message, at_risk, err))
		return false;
	strings_add(bench->notes,
		    "warning: the revert would overwrite what no commit holds; "
		    "it is in 'git stash':%s",
		    list);
	return true;
}

bool bench_undo(const struct bench *bench, const char *commit, const GPtrArray *status,
		enum later_edits edits, bool *staged, GError **err)
{
	g_autofree char *parent = g_strconcat(commit, "^", NULL);
	g_autoptr(GPtrArray) undoing = changes_between(bench->repo, commit, parent, err);
	g_autoptr(GPtrArray) intact = g_ptr_array_new();
	g_autoptr(GPtrArray) edited = g_ptr_array_new();
	g_autoptr(GPtrArray) at_risk = g_ptr_array_new_with_free_func(g_free);
	bool stashes = edits == EDITS_TO_STASH;

	if (!undoing || !sort_paths(bench, commit, undoing, status, intact, edited, at_risk, err) ||
	    !locks_await_index(bench->repo, err))
		return false;
	*staged = intact->len || edited->len;
	return (!stashes || stash(bench, commit, at_risk, err)) &&
	       staging_restore(bench->repo, parent, intact, true, err) &&
	       staging_restore(bench->repo, parent, edited, stashes, err);
}

bool bench_redo(const struct bench *bench, const char *commit, GError **err)
{
	g_autofree char *parent = g_strconcat(commit, "^", NULL);
	g_autoptr(GPtrArray) changes = changes_between(bench->repo, parent, commit, err);
	g_autoptr(GPtrArray) status = changes ? bench_status(bench, err) : NULL;
	g_autoptr(GPtrArray) redoing = g_ptr_array_new();
	g_autoptr(GPtrArray) at_risk = g_ptr_array_new_with_free_func(g_free);

	if (!status)
		return false;
	g_autoptr(GHashTable) uncommitted = by_path(status);
	for_each_ptr(struct file_change, change, changes) {
		const struct file_change *now = g_hash_table_lookup(uncommitted, change->path);
		if (layout_is_memory(bench->layout, change->path))
			continue;
		char *risked = now && now->unstaged != ' '
				       ? g_strdup(change->path)
				       : changes_find_obstacle(bench->repo, status, change->path);
		if (risked)
			g_ptr_array_add(at_risk, risked);
		g_ptr_array_add(redoing, change);
	}
	return locks_await_index(bench->repo, err) && stash(bench, commit, at_risk, err) &&
	       staging_restore(bench->repo, commit, redoing, true, err);
}
