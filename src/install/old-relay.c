#include "install/old-relay.h"

#include <glib/gstdio.h>

#include "base/file.h"
#include "install/hook-script.h"
#include "install/relay.h"

#define FOLDER "agentera/hooks"
#define SAVED_SETTING ".previous-setting"
#define LINKED_NAME ".linked-config"

bool is_old_relay(const char *hooks_path)
{
	return hooks_path && g_str_has_suffix(hooks_path, "/" FOLDER);
}

bool old_relay_remove(const struct setup *setup, bool *found, GError **err)
{
	g_autofree char *folder = g_build_filename(
		setup->repo ? setup->repo->common_dir : g_get_user_data_dir(), FOLDER, NULL);
	g_autofree char *saved = g_build_filename(folder, SAVED_SETTING, NULL);
	g_autofree char *previous = file_read_trimmed(saved);
	g_autofree char *setting = NULL;

	if (!setup_get(setup, HOOKS_PATH, &setting, err))
		return false;
	/* If another tool has changed the setting since, its value stays. */
	*found |= is_old_relay(setting);
	if (is_old_relay(setting) && !(previous ? setup_set(setup, HOOKS_PATH, previous, err)
						: setup_unset(setup, HOOKS_PATH, err)))
		return false;
	if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
		return true;
	if (!setup_unset_value(setup, LINKED_INCLUDE, FOLDER "/" LINKED_NAME, err))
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
