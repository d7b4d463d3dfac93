#include "install/stamp.h"

#include <utime.h>

#include "base/file.h"

void stamp_touch(const struct repo *repo, const char *stamp)
{
	g_autofree char *path = repo_git_path(repo, stamp);

	if (utime(path, NULL))
		file_replace(path, slice_of(NULL), FILE_SCRATCH, NULL);
}

bool stamp_is_newer(const struct repo *repo, const char *stamp, const char *path)
{
	g_autofree char *stamp_path = repo_git_path(repo, stamp);
	gint64 written = file_written_at(path);

	return written && file_written_at(stamp_path) > written;
}
