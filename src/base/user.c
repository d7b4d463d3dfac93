#include "base/user.h"

#include <glib.h>

char *user_data_folder(const char *variable)
{
	const char *named = g_getenv(variable);

	if (named && *named)
		return g_strdup(named);
#ifdef __APPLE__
	return g_build_filename(g_get_home_dir(), "Library/Application Support/agentera", NULL);
#else
	return g_build_filename(g_get_user_data_dir(), "agentera", NULL);
#endif
}

char *user_profile_folder(void)
{
	const char *named = g_getenv("AGENTERA_PROFILE_DIR");

	return named && *named ? g_strdup(named) : user_data_folder("PROFILERA_PROFILE_DIR");
}
