#include "features/corpus/folder.h"

#include <glob.h>

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *folder_list(const char *folder, GError **err)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, err);

	if (!listing)
		return NULL;
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	for (const char *name; (name = g_dir_read_name(listing));)
		g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
	g_ptr_array_sort(paths, compare_paths);
	return paths;
}

GPtrArray *folder_glob(const char *folder, const char *pattern)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) whole = g_string_new(NULL);
	glob_t found = { 0 };

	for (const char *at = folder; *at; at++)
		g_string_append_printf(whole, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
	g_string_append_printf(whole, "/%s", pattern);
	if (!glob(whole->str, 0, NULL, &found))
		for (size_t i = 0; i < found.gl_pathc; i++)
			g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
	globfree(&found);
	return paths;
}
