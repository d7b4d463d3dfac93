#include "base/user.h"

#include "base/system.h"

char *user_data_folder(const char *variable)
{
	const char *named = g_getenv(variable);

	if (named && *named)
		return g_strdup(named);
	g_autofree char *data = system_data_folder();
	return g_build_filename(data, "agentera", NULL);
}

char *user_profile_folder(void)
{
	const char *named = g_getenv("AGENTERA_PROFILE_DIR");

	return named && *named ? g_strdup(named) : user_data_folder("PROFILERA_PROFILE_DIR");
}
