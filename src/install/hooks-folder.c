#include "install/hooks-folder.h"

#include <glib/gstdio.h>

#include "base/file.h"
#include "git/worktree-list.h"
#include "install/lefthook.h"
#include "install/stamp.h"

/* What lefthook and pre-commit add to the name of a hook that is in their way. */
#define DISPLACED_SUFFIX ".old"
#define LEGACY_SUFFIX ".legacy"
/* Git-lfs's own hook, which is only kept to be put back. */
#define LFS_SUFFIX ".lfs"

char *hooks_folder(const struct repo *repo)
{
	return g_build_filename(repo->common_dir, "hooks", NULL);
}

static char *path_of(const char *folder, const struct hook *hook, const char *suffix)
{
	return g_strconcat(folder, "/", hook->name, suffix, NULL);
}

static enum hook_owner owner_of(const char *folder, const struct hook *hook, const char *suffix)
{
	g_autofree char *path = path_of(folder, hook, suffix);

	return hook_owner(path);
}

/* The file that is ours to write. */
static char *slot_of(const char *folder, const struct hook *hook)
{
	enum hook_owner owner = owner_of(folder, hook, "");

	return path_of(folder, hook,
		       owner == OWNER_PRE_COMMIT ? LEGACY_SUFFIX
		       : owner == OWNER_LEFTHOOK ? LEFTHOOK_SUFFIX
						 : "");
}

bool hooks_folder_suits(const struct repo *repo)
{
	g_autofree char *folder = hooks_folder(repo);
	g_autofree char *settings = g_build_filename(repo->top, ".pre-commit-config.yaml", NULL);
	bool managed =
		g_file_test(settings, G_FILE_TEST_EXISTS) || lefthook_is_configured(repo->top);
	bool taken = false;

	for (const struct hook *hook = our_hooks; hook->name; hook++) {
		enum hook_owner owner = owner_of(folder, hook, "");
		managed |= owner == OWNER_PRE_COMMIT || owner == OWNER_LEFTHOOK;
		taken |= owner == OWNER_USER;
	}
	/* A link may lead to tracked files. */
	return (managed || !taken) && !g_file_test(folder, G_FILE_TEST_IS_SYMLINK);
}

static bool move(const char *from, const char *to, GError **err)
{
	if (hook_owner(to) == OWNER_USER) {
		error_refuse(err, "cannot move '%s' to '%s', which is there already", from, to);
		return error_hint(err, "combine the two hooks into one, and run the command again");
	}
	return !g_rename(from, to) || error_errno(err, "cannot move '%s'", from);
}

static bool take_slot(const struct setup *setup, const char *folder, const struct hook *hook,
		      GError **err)
{
	g_autofree char *slot = slot_of(folder, hook);
	enum hook_owner owner = hook_owner(slot);
	g_autofree char *aside =
		path_of(folder, hook, owner == OWNER_LFS ? LFS_SUFFIX : OWN_SUFFIX);
	g_autofree char *renamed = path_of(folder, hook, DISPLACED_SUFFIX);

	/* Lefthook refuses to install if that name is taken. */
	if (owner_of(folder, hook, "") != OWNER_LEFTHOOK && hook_owner(renamed) == OWNER_US &&
	    !file_remove(renamed, err))
		return false;
	return (owner == OWNER_NONE || owner == OWNER_US || move(slot, aside, err)) &&
	       hook_write(setup, hook->name, IN_HOOKS_FOLDER, slot, err);
}

/* A job makes lefthook take the name, so only those get one that it has or will take anyway. */
static bool give_jobs(const struct setup *setup, const char *top, GError **err)
{
	g_autofree char *folder = hooks_folder(setup->repo);

	for (const struct hook *hook = our_hooks; hook->name; hook++) {
		g_autofree char *path = path_of(folder, hook, LEFTHOOK_SUFFIX);
		if (owner_of(folder, hook, "") != OWNER_LEFTHOOK && !lefthook_wants(top, hook))
			continue;
		if (!hook_write(setup, hook->name, IN_HOOKS_FOLDER, path, err) ||
		    !lefthook_add_job(top, hook, err))
			return false;
	}
	return true;
}

bool hooks_folder_install(const struct setup *setup, GError **err)
{
	g_autofree char *folder = hooks_folder(setup->repo);
	g_autoptr(GPtrArray) worktrees = worktrees_list(setup->repo, err);

	for (const struct hook *hook = our_hooks; worktrees && hook->name; hook++)
		if (!take_slot(setup, folder, hook, err))
			return false;
	for (guint i = 0; worktrees && i < worktrees->len; i++) {
		const struct worktree *worktree = worktrees->pdata[i];
		if (lefthook_is_configured(worktree->path) &&
		    !give_jobs(setup, worktree->path, err))
			return false;
	}
	return worktrees;
}

bool hooks_folder_follow_lefthook(const struct setup *setup, GError **err)
{
	const struct repo *repo = setup->repo;
	g_autofree char *relay = g_build_filename(repo->common_dir, RELAY_FOLDER, NULL);

	/* Only a clone whose hooks are files has that folder. */
	if (!g_file_test(relay, G_FILE_TEST_IS_DIR))
		return true;
	stamp_touch(repo, LEFTHOOK_STAMP);
	return !lefthook_is_configured(repo->top) || give_jobs(setup, repo->top, err);
}

static bool give_back_slot(const char *folder, const struct hook *hook, GError **err)
{
	g_autofree char *slot = owner_of(folder, hook, "") == OWNER_LEFTHOOK
					? path_of(folder, hook, DISPLACED_SUFFIX)
					: slot_of(folder, hook);

	for (const char *const *suffix = ARGS(OWN_SUFFIX, LFS_SUFFIX); *suffix; suffix++) {
		g_autofree char *aside = path_of(folder, hook, *suffix);
		if (hook_owner(slot) == OWNER_US && hook_owner(aside) != OWNER_NONE)
			return move(aside, slot, err);
	}
	return true;
}

bool hooks_folder_uninstall(const struct repo *repo, GError **err)
{
	g_autofree char *folder = hooks_folder(repo);
	g_autoptr(GPtrArray) worktrees = worktrees_list(repo, err);

	for (const struct hook *hook = our_hooks; worktrees && hook->name; hook++) {
		if (!give_back_slot(folder, hook, err))
			return false;
		for_each_ptr(const struct worktree, worktree, worktrees)
			if (!lefthook_remove_job(worktree->path, hook, err))
				return false;
	}
	return worktrees && hooks_remove_from(folder, NULL, err);
}

bool hooks_folder_runs(const struct repo *repo, const char *folder, const struct hook *hook)
{
	g_autofree char *entrance = path_of(folder, hook, "");
	g_autofree char *slot = slot_of(folder, hook);

	return hook_owner(slot) == OWNER_US && g_file_test(slot, G_FILE_TEST_IS_EXECUTABLE) &&
	       g_file_test(entrance, G_FILE_TEST_IS_EXECUTABLE) &&
	       (!g_str_has_suffix(slot, LEFTHOOK_SUFFIX) || lefthook_runs_job(repo->top, hook));
}
