#include "install/server.h"

#include <glib/gstdio.h>

#include "base/file.h"
#include "git/config.h"

static char *path_of(const struct repo *repo, const char *suffix)
{
	return g_strconcat(repo->common_dir, "/hooks/", server_hook.name, suffix, NULL);
}

static bool move(const char *from, const char *to, GError **err)
{
	if (hook_owner(to) != OWNER_NONE)
		return error_refuse(err, "cannot move '%s' to '%s', which exists", from, to);
	return !g_rename(from, to) || error_errno(err, "cannot rename '%s'", from);
}

bool server_hook_install(const struct setup *setup, GPtrArray *notes, GError **err)
{
	g_autofree char *path = path_of(setup->repo, ""), *own = path_of(setup->repo, OWN_SUFFIX);
	const char *elsewhere = config_get(setup->repo, "core.hookspath");
	enum hook_owner owner = hook_owner(path);

	/* That folder may serve other repositories too. */
	if (elsewhere)
		strings_add(notes,
			    "core.hooksPath makes git look for hooks in '%s'\n"
			    "hint: have the pre-receive hook there run '%s'",
			    elsewhere, path);
	return (owner == OWNER_NONE || owner == OWNER_US || move(path, own, err)) &&
	       hook_write(setup, server_hook.name, IN_HOOKS_FOLDER, path, err);
}

bool server_hook_uninstall(const struct repo *repo, GError **err)
{
	g_autofree char *path = path_of(repo, ""), *own = path_of(repo, OWN_SUFFIX);

	return hook_owner(path) != OWNER_US ||
	       (file_remove(path, err) && (hook_owner(own) == OWNER_NONE || move(own, path, err)));
}
