#include "edit/free-path.h"

char *place_free_stem(struct snapshot *files, const char *const *folders, const char *stem,
		      const char *suffix, GError **err)
{
	for (unsigned n = 1;; n++) {
		g_autofree char *tried = n > 1 ? g_strdup_printf("%s-%u", stem, n) : g_strdup(stem);
		GBytes *taken = NULL;
		for (const char *const *folder = folders; *folder && !taken; folder++) {
			g_autofree char *path = g_strconcat(*folder, "/", tried, suffix, NULL);
			if (!snapshot_read(files, path, &taken, err))
				return NULL;
		}
		if (!taken)
			return g_steal_pointer(&tried);
	}
}

char *place_free_path(struct snapshot *files, const char *folder, const char *like, GError **err)
{
	g_autofree char *name = g_path_get_basename(like);
	const char *suffix = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
	g_autofree char *wanted = g_strndup(name, (size_t)(suffix - name));
	g_autofree char *stem = place_free_stem(files, ARGS(folder), wanted, suffix, err);

	return stem ? g_strconcat(folder, "/", stem, suffix, NULL) : NULL;
}
