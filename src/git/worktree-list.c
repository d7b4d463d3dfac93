#include "git/worktree-list.h"

#include <errno.h>
#include <signal.h>

#include "base/file.h"
#include "base/pattern.h"
#include "git/ancestry.h"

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

static bool is_stale_lock(const char *field)
{
	static struct pattern claude = {
		.source = "^locked claude \\w+ .*\\(pid ([1-9]\\d{0,8})[ )]"
	};
	struct match match;

	return pattern_find(&claude, slice_of(field), 0, &match) &&
	       kill(atoi(match.group[1].ptr), 0) && errno == ESRCH;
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
			last->lock_is_stale = is_stale_lock(field);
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
	char *real = realpath(path, NULL);

	return real ? real : path_through_links(path);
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
		error_hint(err, "'git worktree list' shows the worktrees");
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

bool worktree_open(const struct worktree *worktree, struct repo **repo, GError **err)
{
	return !worktree_exists(worktree) || (*repo = repo_open_at(worktree->path, err));
}

/* Else a setting could hide untracked files from git, which would then delete them. */
bool worktree_remove(const struct repo *repo, const struct worktree *worktree, GError **err)
{
	if (worktree->lock_is_stale &&
	    !git_run(repo, ARGS("worktree", "unlock", worktree->path), err))
		return false;
	return git_run(
		repo,
		ARGS("-c", "status.showUntrackedFiles=all", "worktree", "remove", worktree->path),
		err);
}

bool worktree_restore(const struct repo *repo, const struct worktree *worktree, GError **err)
{
	g_autoptr(Repo) own = NULL;

	if (!g_file_test(worktree->path, G_FILE_TEST_IS_DIR))
		return true;
	if ((!worktree_exists(worktree) && !git_run(repo, ARGS("worktree", "repair"), err)) ||
	    !worktree_open(worktree, &own, err))
		return false;
	/* It reports each file that is still there as a failure. */
	if (own)
		git_run(own, ARGS("checkout-index", "--all", "--quiet"), NULL);
	return true;
}

char *git_merge_base(const struct repo *repo, const char *one, const char *other, GError **err)
{
	g_auto(GStrv) bases = ancestry_merge_bases(repo, one, other, err);

	if (bases && !*bases)
		error_refuse(err, "'%s' and '%s' have no history in common", one, other);
	return bases ? g_strdup(*bases) : NULL;
}
