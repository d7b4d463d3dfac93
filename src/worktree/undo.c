#include "worktree/undo.h"

#include <glib/gstdio.h>

#include "base/file.h"
#include "git/changes.h"
#include "git/operation.h"
#include "git/side-index.h"
#include "memory/layout.h"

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
	g_autofree char *setting = side_index_setting(repo);
	g_autoptr(GBytes) output =
		side_index_fill(repo, "HEAD", paths, err)
			? git_ask(repo, ARGS("write-tree"), ARGS(setting), slice_of(NULL), err)
			: NULL;

	side_index_remove(repo);
	if (!output)
		return NULL;
	g_autofree char *tree = slice_dup(slice_trim(slice_of_bytes(output)));
	g_autofree char *commit =
		git_read_line(repo, ARGS("commit-tree", "-p", "HEAD", "-m", REASON, tree), err);
	if (!commit ||
	    !git_run(repo, ARGS("update-ref", "--create-reflog", RESCUE_REF, commit), err))
		return NULL;
	return g_steal_pointer(&commit);
}

/* Makes those of `paths` that git wrote as HEAD has them, in the index and the work tree. */
static bool put_back(struct repo *repo, const GPtrArray *paths, GError **err)
{
	g_autoptr(GPtrArray) written = written_by_git(repo, paths, err);

	if (!written || !written->len)
		return written;
	g_autofree char *state = rescue(repo, written, err);
	return state && index_stage(repo, NULL, written, err) &&
	       git_run(repo,
		       ARGS("read-tree", "-m", "-u", "--no-recurse-submodules", state, "HEAD"),
		       err);
}

typedef bool suspect_fn(const char *path, void *data);

static bool put_back_changes(struct repo *repo, suspect_fn *is_suspect, void *data, GError **err)
{
	g_autoptr(GPtrArray) changes = changes_in_worktree(repo, ARGS("--ignore-submodules"), err);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	if (!changes)
		return false;
	for_each_ptr(const struct file_change, change, changes)
		if (!g_str_has_suffix(change->path, "/") &&
		    (!is_suspect || is_suspect(change->path, data)))
			g_ptr_array_add(paths, change->path);
	return put_back(repo, paths, err);
}

struct reach_of_merge {
	GHashTable *differing, *spared;
	const struct layout *layout;
};

/* Settling may rewrite an artifact in which the sides agree. */
static bool merge_may_have_written(const char *path, void *data)
{
	const struct reach_of_merge *reach = data;

	return !g_hash_table_contains(reach->spared, path) &&
	       (g_hash_table_contains(reach->differing, path) ||
		layout_classify(reach->layout, path));
}

static bool put_back_merged(struct repo *repo, const char *tip, GHashTable *spared, GError **err)
{
	g_autoptr(Snapshot) head = snapshot_of_commit(repo, "HEAD");
	g_autoptr(Layout) layout = layout_load(head, err);
	g_autoptr(GHashTable) differing = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) changes = layout ? changes_between(repo, "HEAD", tip, err) : NULL;

	if (!changes)
		return false;
	for_each_ptr(const struct file_change, change, changes)
		g_hash_table_add(differing, change->path);
	struct reach_of_merge reach = { differing, spared, layout };
	return put_back_changes(repo, merge_may_have_written, &reach, err);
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
	g_autofree char *path = repo_git_path(repo, state_file);
	g_autofree char *text = file_read_trimmed(path);

	return text && g_str_has_prefix(commit, text);
}

bool rewind_merge(struct repo *repo, const char *before, const char *tip, GHashTable *spared,
		  GError **err)
{
	g_autoptr(Commit) head = commit_read(repo, "HEAD", err);

	if (!head)
		return false;
	if (!names(repo, "MERGE_HEAD", tip) && !operation_refuse_any(repo, NULL))
		return true;
	if (strcmp(head->id.hex, before)) {
		if (!is_our_merge(repo, head, before, tip))
			return true;
		if (!git_run(repo, ARGS("update-ref", "-m", REASON, "HEAD", before, head->id.hex),
			     err))
			return false;
		repo_forget(repo);
	}
	return put_back_merged(repo, tip, spared, err) &&
	       git_run(repo, ARGS("merge", "--quit"), err);
}

bool rewind_rebase(struct repo *repo, const char *branch, const char *tip, GError **err)
{
	/* Git removes this folder last, after the hook that settles. */
	if (!repo_git_path_exists(repo, "rebase-merge") ||
	    (repo_git_path_exists(repo, "rebase-merge/orig-head") &&
	     !names(repo, "rebase-merge/orig-head", tip)))
		return true;
	if (!git_run(repo,
		     ARGS("update-ref", "-m", REASON, "--no-deref", branch ? branch : "HEAD", tip),
		     err) ||
	    (branch && !git_run(repo, ARGS("symbolic-ref", "HEAD", branch), err)) ||
	    !put_back_changes(repo, NULL, NULL, err))
		return false;
	for (const char *const *ref = ARGS("CHERRY_PICK_HEAD", "REBASE_HEAD"); *ref; ref++)
		if (!git_run(repo, ARGS("update-ref", "--no-deref", "-d", *ref), err))
			return false;
	return git_run(repo, ARGS("rebase", "--quit"), err);
}
