#include "install/hooks.h"

#include "install/hooks-folder.h"
#include "install/relay.h"

#define SECTION_PREFIX "hook.agentera-"

bool git_has_config_hooks(void)
{
	g_autofree char *version = git_read_line(NULL, ARGS("version"), NULL);
	char *rest = version ? strpbrk(version, "0123456789") : NULL;
	long major = rest ? strtol(rest, &rest, 10) : 0;

	return major > 2 || (major == 2 && *rest && strtol(rest + 1, NULL, 10) >= 54);
}

char *hook_key(const struct hook *hook, const char *name)
{
	return g_strconcat(SECTION_PREFIX, hook->name, ".", name, NULL);
}

static bool remove_from_config(const struct setup *setup, const GPtrArray *kept, GError **err)
{
	g_auto(GStrv) keys = setup_keys(setup, "^hook\\.agentera-.*\\.", err);

	for (char **key = keys; key && *key; key++) {
		*strrchr(*key, '.') = '\0';
		if (!(kept && strings_contain(kept, *key + strlen(SECTION_PREFIX))) &&
		    !setup_remove_section(setup, *key, err))
			return false;
	}
	return keys;
}

static bool install_in_config(const struct setup *setup, GError **err)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (const struct hook *hook = our_hooks; hook->name; hook++) {
		g_autofree char *command_key = hook_key(hook, "command");
		g_autofree char *event_key = hook_key(hook, "event");
		g_autofree char *enabled_key = hook_key(hook, "enabled");
		g_autofree char *command = hook_command(setup, hook);
		if (!setup_set(setup, command_key, command, err) ||
		    !setup_set(setup, event_key, hook->name, err) ||
		    !setup_unset(setup, enabled_key, err))
			return false;
		g_ptr_array_add(names, (void *)hook->name);
	}
	return remove_from_config(setup, names, err);
}

static bool install_as_files(const struct setup *setup, GError **err)
{
	g_autofree char *usual = hooks_folder(setup->repo);
	g_autofree char *own = NULL;

	if (!relay_find_own_folder(setup->repo, &own, err))
		return false;
	if (!g_strcmp0(own, usual) && hooks_folder_suits(setup->repo))
		g_clear_pointer(&own, g_free);
	if (!own && hooks_folder_suits(setup->repo))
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
	/*
	 * Git-lfs writes its hooks unasked when it next filters a file, but a push may come first.
	 * It fails where another tool holds one of its names, as it would without us.
	 */
	if (g_file_test(large_files, G_FILE_TEST_IS_DIR))
		git_run(setup->repo, ARGS("lfs", "update"), NULL);
	return true;
}

/* The new ones go in before the old ones go, so that a failure never leaves a clone without. */
bool hooks_install(const struct setup *setup, GError **err)
{
	if (git_has_config_hooks())
		return install_in_config(setup, err) && remove_files(setup, err);
	return !setup->repo ||
	       (install_as_files(setup, err) && remove_from_config(setup, NULL, err));
}

bool hooks_uninstall(const struct setup *setup, GError **err)
{
	return remove_from_config(setup, NULL, err) && remove_files(setup, err);
}
