#include "git/renames.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "git/worktree.h"

static char *on_disk(const struct snapshot *disk, const char *path)
{
	return g_build_filename(snapshot_repo(disk)->top, path, NULL);
}

/* As git does, when the last file of a folder has gone. */
static void prune_above(const struct snapshot *disk, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path), *real = on_disk(disk, folder);

	if (strcmp(folder, ".") && !rmdir(real))
		prune_above(disk, folder);
}

void renames_restore_modes(const struct snapshot *disk, bool taken_back)
{
	for_each_ptr(const struct rename, rename, snapshot_renames(disk)) {
		g_autofree char *real = on_disk(disk, taken_back ? rename->old : rename->new);
		if (S_ISREG(rename->mode))
			chmod(real, rename->mode & 0777);
		if (taken_back)
			prune_above(disk, rename->new);
	}
}

static bool is_edited(const struct snapshot *disk, const char *path)
{
	for_each_ptr(const char, edited, snapshot_edited(disk))
		if (path_is_below(edited, path))
			return true;
	return false;
}

/* An edited file at the old path is that of another folder, which has taken the name. */
static void move_rest(const struct snapshot *disk, const char *old, const char *new)
{
	g_autofree char *from = on_disk(disk, old), *to = on_disk(disk, new);
	struct stat source, target;
	bool is_taken = !lstat(to, &target);

	if (lstat(from, &source) ||
	    (!is_taken && !is_edited(disk, old) && file_make_parent(to, NULL) &&
	     !rename(from, to)) ||
	    !S_ISDIR(source.st_mode) || (is_taken && !S_ISDIR(target.st_mode)))
		return;
	g_autoptr(GDir) listing = g_dir_open(from, 0, NULL);
	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *old_child = g_build_filename(old, name, NULL),
				*new_child = g_build_filename(new, name, NULL);
		move_rest(disk, old_child, new_child);
	}
	rmdir(from);
}

/* The path itself may be a link that leads anywhere. */
static bool is_inside(const struct snapshot *disk, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path),
			*real = worktree_locate(snapshot_repo(disk), folder, NULL);

	return real;
}

void renames_finish(const struct snapshot *disk)
{
	renames_restore_modes(disk, false);
	for_each_ptr(const struct rename, rename, snapshot_renames(disk))
		if (rename->is_rest && is_inside(disk, rename->old) && is_inside(disk, rename->new))
			move_rest(disk, rename->old, rename->new);
}
