#include "git/renames.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "git/sparse.h"
#include "git/worktree.h"

/* The strings of a step. The last is the target of a link that stood under both names; or NULL. */
enum { FROM, TO, TWIN };

/* As git does, when the last file of a folder has gone. The top is never empty. */
static void prune_above(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);

	if (!rmdir(folder))
		prune_above(folder);
}

static bool move_whole(const char *from, const char *to, GError **err)
{
	if (!file_make_parent(to, err))
		return false;
	if (rename(from, to))
		return error_errno(err, "cannot rename '%s'", from);
	prune_above(from);
	return true;
}

static bool move(const char *from, const char *to, GPtrArray *steps, GError **err)
{
	struct stat source, target;

	if (lstat(from, &source))
		return true;
	g_autofree char *link = g_file_read_link(from, NULL), *other = g_file_read_link(to, NULL);
	bool is_twin = link && !g_strcmp0(link, other);
	if (is_twin || lstat(to, &target)) {
		if (!move_whole(from, to, err))
			return false;
		g_ptr_array_add(steps, g_strdupv((char **)ARGS(from, to, is_twin ? link : NULL)));
		return true;
	}
	if (!S_ISDIR(source.st_mode))
		return true;
	if (!S_ISDIR(target.st_mode))
		return error_refuse(err, "cannot rename '%s', since '%s' is no folder", from, to);
	g_autoptr(GDir) listing = g_dir_open(from, 0, err);
	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *old = g_build_filename(from, name, NULL),
				*new = g_build_filename(to, name, NULL);
		if (!move(old, new, steps, err))
			return false;
	}
	rmdir(from);
	return listing;
}

/* The path itself may be a link that leads anywhere. */
static char *locate(const struct repo *repo, const char *path, GError **err)
{
	g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path),
			*real = worktree_locate(repo, folder, err);

	return real ? g_build_filename(real, name, NULL) : NULL;
}

GPtrArray *renames_apply(const struct snapshot *disk, GError **err)
{
	const struct repo *repo = snapshot_repo(disk);
	g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);

	for_each_ptr(const struct rename, rename, snapshot_renames(disk))
		if (strings_contain(snapshot_edited(disk), rename->old) &&
		    !sparse_check_out(repo, rename->old, err))
			return NULL;
	for_each_ptr(const struct rename, rename, snapshot_renames(disk)) {
		g_autofree char *from = locate(repo, rename->old, err),
				*to = from ? locate(repo, rename->new, err) : NULL;
		if (!to || !move(from, to, steps, err)) {
			renames_undo(steps);
			return NULL;
		}
	}
	return g_steal_pointer(&steps);
}

void renames_prune(const struct snapshot *disk)
{
	const GPtrArray *edited = snapshot_edited(disk);

	for (guint i = 0; snapshot_renames(disk)->len && i < edited->len; i++) {
		g_autofree char *real =
			worktree_locate(snapshot_repo(disk), edited->pdata[i], NULL);
		if (real)
			prune_above(real);
	}
}

void renames_undo(const GPtrArray *steps)
{
	for (guint i = steps->len; i--;) {
		char **step = steps->pdata[i];
		struct stat status;
		if (lstat(step[FROM], &status) && move_whole(step[TO], step[FROM], NULL) &&
		    step[TWIN] &&
		    (!file_make_parent(step[TO], NULL) || symlink(step[TWIN], step[TO])))
			break;
	}
}
