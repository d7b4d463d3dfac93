#include "git/worktree-list.h"

static void worktree_free(void *data)
{
	struct worktree *worktree = data;

	g_free(worktree->path);
	g_free(worktree->branch);
	g_free(worktree);
}

/* What follows `label` and a space, or NULL. */
static const char *value_of(const char *field, const char *label)
{
	size_t len = strlen(label);

	return !strncmp(field, label, len) && field[len] == ' ' ? field + len + 1 : NULL;
}

GPtrArray *worktrees_list(const struct repo *repo, GError **err)
{
	g_autoptr(GBytes) output =
		git_read(repo, ARGS("worktree", "list", "--porcelain", "-z"), err);
	struct slice rest = slice_of_bytes(output);
	struct worktree *last = NULL;
	bool bare = false;

	if (!output)
		return NULL;
	GPtrArray *worktrees = g_ptr_array_new_with_free_func(worktree_free);
	for (const char *field, *value; (field = git_next_field(&rest));) {
		if ((value = value_of(field, "worktree"))) {
			last = g_new0(struct worktree, 1);
			last->is_main = !worktrees->len;
			/* Git names the git dir, where that does not lie in the main work tree. */
			last->path =
				g_strdup(last->is_main && !strcmp(repo->git_dir, repo->common_dir)
						 ? repo->top
						 : value);
			g_ptr_array_add(worktrees, last);
		} else if (last && (value = value_of(field, "HEAD")) && value[strspn(value, "0")]) {
			last->head = object_id_of(slice_of(value));
		} else if (last && (value = value_of(field, "branch"))) {
			last->branch = g_strdup(value);
		} else if (last && g_str_has_prefix(field, "locked")) {
			last->locked = true;
		}
		bare |= !strcmp(field, "bare");
	}
	if (bare)
		g_ptr_array_remove_index(worktrees, 0);
	return worktrees;
}

/* The folder itself may have gone. */
static char *real_path(const struct repo *repo, const char *typed)
{
	g_autofree char *here = g_build_filename(repo->top, repo->prefix, NULL);
	g_autofree char *path = g_canonicalize_filename(typed, here);
	g_autofree char *parent = g_path_get_dirname(path);
	g_autofree char *name = g_path_get_basename(path);
	g_autofree char *real_parent = realpath(parent, NULL);
	char *real = realpath(path, NULL);

	return real ? real : g_build_filename(real_parent ? real_parent : parent, name, NULL);
}

const struct worktree *worktrees_find(const GPtrArray *worktrees, const struct repo *repo,
				      const char *typed, GError **err)
{
	g_autofree char *path = real_path(repo, typed);
	g_autofree char *suffix = g_strconcat("/", typed, NULL);
	const struct worktree *by_branch = NULL, *by_name = NULL;
	unsigned namesakes = 0;

	for_each_ptr(const struct worktree, worktree, worktrees) {
		g_autofree char *real = real_path(repo, worktree->path);
		if (!strcmp(real, path))
			return worktree;
		if (worktree->branch && !strcmp(worktree_name(worktree), typed))
			by_branch = worktree;
		if (g_str_has_suffix(worktree->path, suffix))
			by_name = namesakes++ ? NULL : worktree;
	}
	if (!by_branch && !by_name) {
		error_refuse(err, "'%s' is not a worktree of this repository", typed);
		error_hint(err, "'git worktree list' shows those that there are");
	}
	return by_branch ? by_branch : by_name;
}

const char *worktree_name(const struct worktree *worktree)
{
	if (!worktree->branch)
		return worktree->head.hex;
	return worktree->branch +
	       (g_str_has_prefix(worktree->branch, BRANCH_PREFIX) ? strlen(BRANCH_PREFIX) : 0);
}

bool worktree_exists(const struct worktree *worktree)
{
	g_autofree char *link = g_build_filename(worktree->path, ".git", NULL);

	return g_file_test(link, G_FILE_TEST_EXISTS);
}

char *git_merge_base(const struct repo *repo, const char *one, const char *other, GError **err)
{
	g_autoptr(Process) git = git_start(repo, ARGS("merge-base", one, other), NULL, err);

	if (git && process_finish(git, slice_of(NULL)) == 1 && !git->err->len) {
		error_refuse(err, "'%s' and '%s' have no history in common", one, other);
		return NULL;
	}
	g_autoptr(GBytes) output = git_finish(g_steal_pointer(&git), slice_of(NULL), err);
	return output ? slice_dup(slice_trim(slice_of_bytes(output))) : NULL;
}
