#include "git/journal.h"

#include "base/file.h"

bool journal_write(const struct repo *repo, const char *name, struct slice content, GError **err)
{
	g_autofree char *path = g_canonicalize_filename(name, repo->git_dir);

	return file_replace(path, content, FILE_PRIVATE, err);
}

bool journal_read(const struct repo *repo, const char *name, GBytes **content, GError **err)
{
	g_autofree char *path = g_canonicalize_filename(name, repo->git_dir);
	bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
	g_autoptr(GMappedFile) file = exists ? g_mapped_file_new(path, FALSE, err) : NULL;

	*content = file ? g_mapped_file_get_bytes(file) : NULL;
	return file || !exists;
}

bool journal_clear(const struct repo *repo, const char *name, GError **err)
{
	g_autofree char *path = g_canonicalize_filename(name, repo->git_dir);

	return file_remove(path, err);
}
