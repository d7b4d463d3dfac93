#include "git/undo.h"

#include <glib/gstdio.h>

#include "git/branch.h"
#include "git/operation.h"
#include "git/staging.h"

#define REASON "agentera: undo an interrupted landing"

static bool has_text(const struct repo *repo, const char *path)
{
	g_autofree char *full = g_build_filename(repo->top, path, NULL);
	GStatBuf status;

	return !g_lstat(full, &status) && S_ISREG(status.st_mode) && status.st_size;
}

/* Git stores what it merges before it writes the file, so any other text is somebody's edit. */
static GPtrArray *written_by_git(struct repo *repo, const GPtrArray *paths, GError **err)
{
	g_autoptr(GPtrArray) written = g_ptr_array_new();
	g_autoptr(GPtrArray) asked = g_ptr_array_new();
	g_autoptr(GString) question = g_string_new(NULL);

	for_each_ptr(char, path, paths) {
		g_autofree char *escaped = has_text(repo, path) ? g_strescape(path, NULL) : NULL;
		g_ptr_array_add(escaped ? asked : written, path);
		if (escaped)
			g_string_append_printf(question, "\"%s\"\n", escaped);
	}
	g_autoptr(GBytes) ids = git_ask(repo, ARGS("hash-object", "--stdin-paths"), NULL,
					slice_of_string(question), err);
	g_autoptr(GBytes) answers = ids ? git_ask(repo, ARGS("cat-file", "--batch-check=held"),
						  NULL, slice_of_bytes(ids), err)
					: NULL;
	struct slice rest = slice_of_bytes(answers), answer;
	for_each_ptr(char, path, asked)
		if (slice_next_line(&rest, &answer) && slice_starts_with(answer, "held"))
			g_ptr_array_add(written, path);
	return answers ? g_steal_pointer(&written) : NULL;
}

/* A commit of HEAD with these files as they are now. */
static char *rescue(struct repo *repo, const GPtrArray *paths, GError **err)
{
	g_autofree char *tree =
		side_index_fill(repo, "HEAD", paths, err) ? side_index_tree(repo, err) : NULL;

	side_index_remove(repo);
	if (!tree)
		return NULL;
	g_autofree char *commit =
		git_read_line(repo, ARGS("commit-tree", "-p", "HEAD", "-m", REASON, tree), err);
	if (!commit ||
	    !git_run(repo, ARGS("update-ref", "--create-reflog", RESCUE_REF, commit), err))
		return NULL;
	return g_steal_pointer(&commit);
}

GPtrArray *undo_list_changed(const struct repo *repo, GError **err)
{
	g_autoptr(GPtrArray) changes = changes_in_worktree(repo, ARGS("--ignore-submodules"), err);
	GPtrArray *paths = changes ? g_ptr_array_new_with_free_func(g_free) : NULL;

	for (guint i = 0; changes && i < changes->len; i++) {
		const struct file_change *change = changes->pdata[i];
		if (!g_str_has_suffix(change->path, "/"))
			g_ptr_array_add(paths, g_strdup(change->path));
	}
	return paths;
}

/* Makes those of `paths` that git wrote as HEAD has them, in the index and the work tree. */
static bool put_back(struct repo *repo, const GPtrArray *paths, GError **err)
{
	g_autoptr(GPtrArray) written = written_by_git(repo, paths, err);

	if (!written || !written->len)
		return written;
	g_autofree char *state = rescue(repo, written, err);
	return state && staging_add(repo, USER_INDEX, written, err) &&
	       git_run(repo,
		       ARGS("read-tree", "-m", "-u", "--no-recurse-submodules", state, "HEAD"),
		       err);
}

/* Not one that the user concluded by hand, and not one that another ref has taken up. */
static bool is_our_merge(struct repo *repo, const struct commit *head, const char *before,
			 const char *tip)
{
	if (g_strcmp0(commit_parent(head, 0), before) || g_strcmp0(commit_parent(head, 1), tip))
		return false;
	g_autofree char *action = git_read_line(
		repo, ARGS("log", "-g", "-1", "--no-show-signature", "--format=%gs"), NULL);
	g_autofree char *holders =
		git_read_line(repo, ARGS("for-each-ref", "--contains", "HEAD", "--format=."), NULL);
	return !(action && g_str_has_prefix(action, "commit")) && !g_strcmp0(holders, ".");
}

/* A kill may have cut the file short. */
static bool names(const struct repo *repo, const char *state_file, const char *commit)
{
	g_autofree char *text = operation_file(repo, state_file);

	return text && g_str_has_prefix(commit, text);
}

bool undo_merge_commit(struct repo *repo, const char *before, const char *tip, bool *is_ours,
		       GError **err)
{
	g_autoptr(Commit) head = commit_read(repo, "HEAD", err);
	g_auto(Operation) operation = { 0 };

	if (!head || !operation_read(repo, &operation, err))
		return false;
	bool committed = strcmp(head->id.hex, before) != 0;
	*is_ours = (!operation_is_under_way(&operation) || names(repo, "MERGE_HEAD", tip)) &&
		   (!committed || is_our_merge(repo, head, before, tip));
	return !*is_ours || !committed || head_move(repo, head->id.hex, before, REASON, err);
}

bool undo_merge_files(struct repo *repo, const GPtrArray *paths, GError **err)
{
	return put_back(repo, paths, err) && git_run(repo, ARGS("merge", "--quit"), err);
}

bool undo_rebase(struct repo *repo, const char *branch, const char *tip, GError **err)
{
	/* Git removes this folder last, after the hook that settles. */
	if (!repo_git_path_exists(repo, "rebase-merge") ||
	    (repo_git_path_exists(repo, "rebase-merge/orig-head") &&
	     !names(repo, "rebase-merge/orig-head", tip)))
		return true;
	if (!git_run(repo,
		     ARGS("update-ref", "-m", REASON, "--no-deref", branch ? branch : "HEAD", tip),
		     err) ||
	    (branch && !git_run(repo, ARGS("symbolic-ref", "HEAD", branch), err)))
		return false;
	g_autoptr(GPtrArray) paths = undo_list_changed(repo, err);
	if (!paths || !put_back(repo, paths, err))
		return false;
	for (const char *const *ref = ARGS("CHERRY_PICK_HEAD", "REBASE_HEAD"); *ref; ref++)
		if (!git_run(repo, ARGS("update-ref", "--no-deref", "-d", *ref), err))
			return false;
	return git_run(repo, ARGS("rebase", "--quit"), err);
}
