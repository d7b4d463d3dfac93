#include "install/relay.h"

#include <glib/gstdio.h>

#include "base/file.h"
#include "git/config.h"
#include "install/hooks-folder.h"

#define SETTINGS RELAY_FOLDER "/.config"
#define LINKED_NAME ".linked-config"
#define LINKED_SETTINGS RELAY_FOLDER "/" LINKED_NAME
#define OUR_INCLUDES "(^|/)" RELAY_FOLDER "/[^/]*$"
/* A relative path survives a move of the repository, but in a linked worktree .git is a file. */
#define RELATIVE_PATH ".git/" RELAY_FOLDER

/*
 * Claude Code makes no worktree in a clone that has an includeIf. But git passes over an include
 * that is not there, and these two are there only while the folder that they lead through is.
 */
#define HUSKY_FOLDER ".husky/_"
#define SETTINGS_WITH_HUSKY "../" HUSKY_FOLDER "/../../.git/" SETTINGS
/* Included by its absolute path, so that it lapses when the clone moves. */
#define SETTINGS_WITH_WORKTREES "worktrees/../" LINKED_SETTINGS

#define OLD_INCLUDE "includeIf.gitdir:**/worktrees/*.path"
#define OLD_FOLDER "agentera/hooks"
#define SAVED_SETTING ".previous-setting"

/* clang-format off */
static const char *const other_hooks[] = {
	"applypatch-msg", "post-applypatch", "pre-merge-commit", "pre-rebase", "pre-auto-gc",
	"sendemail-validate", "p4-changelist", "p4-prepare-changelist", "p4-post-changelist",
	"p4-pre-submit", "pre-receive", "update", "post-receive", "post-update", NULL
};
/* Relayed only where the user has one: two run for every ref, and two act by merely being there. */
static const char *const rare_hooks[] = {
	"reference-transaction", "post-index-change", "push-to-checkout", "proc-receive", NULL
};
/* These run in the git dir, where the relative path leads nowhere. */
static const char *const receiving_hooks[] = {
	"pre-receive", "update", "post-receive", "post-update", "push-to-checkout", "proc-receive",
	NULL
};
/* clang-format on */

bool is_relay(const char *hooks_path)
{
	return hooks_path && g_str_has_suffix(hooks_path, "/" RELAY_FOLDER);
}

static char *in_common_dir(const struct repo *repo, const char *name)
{
	return g_build_filename(repo->common_dir, name, NULL);
}

static bool has_any(const char *folder, const char *const *names)
{
	for (; *names; names++) {
		g_autofree char *path = g_build_filename(folder, *names, NULL);
		if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
			return true;
	}
	return false;
}

bool relay_find_own_folder(const struct repo *repo, char **folder, GError **err)
{
	g_autoptr(GPtrArray) values = gitconfig_paths(repo, HOOKS_PATH, err);
	const char *last = NULL;

	for (guint i = 0; values && i < values->len; i++)
		last = is_relay(values->pdata[i]) ? last : values->pdata[i];
	*folder = last ? g_canonicalize_filename(last, repo->top) : NULL;
	return values;
}

static bool write_hooks(const struct setup *setup, const char *own, GError **err)
{
	g_autofree char *relay = in_common_dir(setup->repo, RELAY_FOLDER);
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (const struct hook *hook = our_hooks; hook->name; hook++)
		g_ptr_array_add(names, (void *)hook->name);
	for (const char *const *name = other_hooks; *name; name++)
		g_ptr_array_add(names, (void *)*name);
	for (const char *const *name = rare_hooks; *name; name++)
		if (has_any(own, ARGS(*name)))
			g_ptr_array_add(names, (void *)*name);
	for_each_ptr(const char, name, names) {
		g_autofree char *path = g_build_filename(relay, name, NULL);
		enum hook_owner owner = hook_owner(path);
		if (owner != OWNER_NONE && owner != OWNER_US && owner != OWNER_LFS) {
			error_refuse(err, "another program has put a %s hook in '%s'", name, relay);
			return error_hint(err, "move it to '%s'", own);
		}
		if (!hook_write(setup, name, IN_RELAY_FOLDER, path, err))
			return false;
	}
	return hooks_remove_from(relay, names, err);
}

static bool write_settings(const struct repo *repo, const char *path, const char *with_worktrees,
			   GError **err)
{
	g_autofree char *relay = in_common_dir(repo, RELAY_FOLDER);
	g_autofree char *settings = in_common_dir(repo, SETTINGS);
	g_autofree char *linked = in_common_dir(repo, LINKED_SETTINGS);

	return gitconfig_set_in(linked, HOOKS_PATH, relay, err) &&
	       gitconfig_set_in(settings, HOOKS_PATH, path, err) &&
	       gitconfig_set_in(settings, "include.path", with_worktrees, err);
}

/* They come last in the file, since the last value wins. Either may be NULL. */
static bool include(const struct repo *repo, const char *first, const char *second, GError **err)
{
	return gitconfig_replace_includes(repo, OUR_INCLUDES,
					  first ? ARGS(first, second) : ARGS(second), err);
}

static bool unset_directly(const struct repo *repo, GError **err)
{
	return gitconfig_unset(repo, HOOKS_PATH, "/" RELAY_FOLDER, err);
}

bool relay_install(const struct setup *setup, const char *own, bool needed, GError **err)
{
	const struct repo *repo = setup->repo;
	g_autofree char *usual = hooks_folder(repo);
	g_autofree char *absolute = in_common_dir(repo, RELAY_FOLDER);
	g_autofree char *husky = in_common_dir(repo, "../" HUSKY_FOLDER);
	g_autofree char *with_worktrees = in_common_dir(repo, SETTINGS_WITH_WORKTREES);
	bool in_work_tree = g_str_has_suffix(repo->common_dir, "/.git");
	const char *path = in_work_tree && !has_any(own ? own : usual, receiving_hooks)
				   ? RELATIVE_PATH
				   : absolute;
	/* A folder of husky's with no setting is a leftover. */
	const char *with_husky = in_work_tree && !g_file_test(husky, G_FILE_TEST_EXISTS)
					 ? SETTINGS_WITH_HUSKY
					 : NULL;

	if (!write_hooks(setup, own ? own : usual, err) ||
	    !write_settings(repo, path, with_worktrees, err))
		return false;
	if (own)
		return include(repo, SETTINGS, NULL, err) && unset_directly(repo, err);
	if (!needed)
		return include(repo, NULL, with_husky, err) && unset_directly(repo, err);
	/* Tools that refuse a hooks path tell the user to unset it, which undoes no include. */
	return gitconfig_set(repo, HOOKS_PATH, path, err) &&
	       include(repo, with_worktrees, with_husky, err);
}

bool relay_follow_move(const struct setup *setup, GError **err)
{
	g_autofree char *own = NULL;

	return g_strcmp0(config_get(setup->repo, "core.hookspath"), RELATIVE_PATH) ||
	       (relay_find_own_folder(setup->repo, &own, err) &&
		relay_install(setup, own, true, err));
}

bool relay_uninstall(const struct setup *setup, GError **err)
{
	g_autofree char *relay = in_common_dir(setup->repo, RELAY_FOLDER);
	g_autofree char *settings = in_common_dir(setup->repo, SETTINGS);
	g_autofree char *linked = in_common_dir(setup->repo, LINKED_SETTINGS);
	bool ok = unset_directly(setup->repo, err) && include(setup->repo, NULL, NULL, err) &&
		  file_remove(settings, err) && file_remove(linked, err) &&
		  hooks_remove_from(relay, NULL, err);

	g_rmdir(relay);
	return ok;
}

void relay_diagnose(const struct repo *repo, GPtrArray *problems)
{
	g_autofree char *relay = in_common_dir(repo, RELAY_FOLDER);
	g_autofree char *own = NULL;

	if (relay_find_own_folder(repo, &own, NULL) && !own && hooks_folder_suits(repo))
		g_ptr_array_add(problems,
				g_strdup(HOOKS_PATH " names our relay, which is no longer "
						    "needed and keeps hook managers out"));
	if (!own)
		own = hooks_folder(repo);
	for (const char *const *name = rare_hooks; *name; name++)
		if (has_any(own, ARGS(*name)) && !has_any(relay, ARGS(*name)))
			strings_add(problems,
				    "your own %s hook was added after 'init', and "
				    "does not run",
				    *name);
}

bool is_old_relay(const char *hooks_path)
{
	return hooks_path && g_str_has_suffix(hooks_path, "/" OLD_FOLDER);
}

bool old_relay_remove(const struct setup *setup, bool *found, GError **err)
{
	g_autofree char *folder = g_build_filename(
		setup->repo ? setup->repo->common_dir : g_get_user_data_dir(), OLD_FOLDER, NULL);
	g_autofree char *saved = g_build_filename(folder, SAVED_SETTING, NULL);
	g_autofree char *previous = file_read_trimmed(saved);
	g_autofree char *setting = NULL;

	if (!gitconfig_get(setup->repo, HOOKS_PATH, &setting, err))
		return false;
	/* If another tool has changed the setting since, its value stays. */
	*found |= is_old_relay(setting);
	if (is_old_relay(setting) &&
	    !(previous ? gitconfig_set(setup->repo, HOOKS_PATH, previous, err)
		       : gitconfig_unset(setup->repo, HOOKS_PATH, "", err)))
		return false;
	if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
		return true;
	if (!gitconfig_unset(setup->repo, OLD_INCLUDE, OLD_FOLDER "/" LINKED_NAME, err))
		return false;
	for (const char *const *name = ARGS(SAVED_SETTING, ".previous-folder", LINKED_NAME); *name;
	     name++) {
		g_autofree char *path = g_build_filename(folder, *name, NULL);
		if (!file_remove(path, err))
			return false;
	}
	bool ok = hooks_remove_from(folder, NULL, err);
	g_rmdir(folder);
	return ok;
}
