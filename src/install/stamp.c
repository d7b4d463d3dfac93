#include "install/stamp.h"

#include <sys/stat.h>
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
	struct stat a, b;

	return !stat(stamp_path, &a) && !stat(path, &b) &&
	       (a.st_mtime != b.st_mtime ? a.st_mtime > b.st_mtime
					 : a.st_mtim.tv_nsec > b.st_mtim.tv_nsec);
}
