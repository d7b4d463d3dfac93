#include "install/hooks.h"

#include "install/hooks-folder.h"
#include "install/relay.h"

#define SECTION_PREFIX "hook.agentera-"

char *hook_key(const struct hook *hook, const char *name)
{
	return g_strconcat(SECTION_PREFIX, hook->name, ".", name, NULL);
}

static bool remove_from_config(const struct setup *setup, bool keeps_ours, GError **err)
{
	g_autoptr(GPtrArray) keys = gitconfig_keys(setup->repo, "^hook\\.agentera-.*\\.", err);

	for (guint i = 0; keys && i < keys->len; i++) {
		char *section = keys->pdata[i];
		*strrchr(section, '.') = '\0';
		if (!(keeps_ours && hook_named(section + strlen(SECTION_PREFIX))) &&
		    !gitconfig_remove_section(setup->repo, section, err))
			return false;
	}
	return keys;
}

static bool install_in_config(const struct setup *setup, GError **err)
{
	for (const struct hook *hook = our_hooks; hook->name; hook++) {
		g_autofree char *command_key = hook_key(hook, "command");
		g_autofree char *event_key = hook_key(hook, "event");
		g_autofree char *enabled_key = hook_key(hook, "enabled");
		g_autofree char *command = hook_command(setup, hook);
		if (!gitconfig_set(setup->repo, command_key, command, err) ||
		    !gitconfig_set(setup->repo, event_key, hook->name, err) ||
		    !gitconfig_unset(setup->repo, enabled_key, "", err))
			return false;
	}
	return remove_from_config(setup, true, err);
}

static bool install_as_files(const struct setup *setup, GError **err)
{
	g_autofree char *usual = hooks_folder(setup->repo);
	g_autofree char *own = NULL;

	if (!relay_find_own_folder(setup->repo, &own, err))
		return false;
	if ((!own || !strcmp(own, usual)) && hooks_folder_suits(setup->repo))
		return hooks_folder_install(setup, err) && relay_install(setup, NULL, false, err);
	return relay_install(setup, own, true, err) && hooks_folder_uninstall(setup->repo, err);
}

static bool remove_files(const struct setup *setup, GError **err)
{
	if (!setup->repo)
		return true;
	g_autofree char *large_files = g_build_filename(setup->repo->common_dir, "lfs", NULL);
	if (!relay_uninstall(setup, err) || !hooks_folder_uninstall(setup->repo, err))
		return false;
	/* Git LFS writes its hooks when it next filters a file, but a push may come first. */
	if (g_file_test(large_files, G_FILE_TEST_IS_DIR))
		git_lfs_update(setup->repo, NULL);
	return true;
}

/* The new ones go in before the old ones go, so that a failure never leaves a clone without. */
bool hooks_install(const struct setup *setup, GError **err)
{
	if (git_has_config_hooks())
		return install_in_config(setup, err) && remove_files(setup, err);
	return !setup->repo ||
	       (install_as_files(setup, err) && remove_from_config(setup, false, err));
}

bool hooks_uninstall(const struct setup *setup, GError **err)
{
	return remove_from_config(setup, false, err) && remove_files(setup, err);
}
