#include "worktree/aside.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "base/day.h"
#include "base/file.h"
#include "git/staging.h"

/* In the common git dir. Each folder in it is called LAST-DAY-WORKTREE-XXXXXX. */
#define ASIDE_FOLDER "agentera/set-aside"
/* As long as git's reflog keeps a commit that no branch has. */
#define DAYS_KEPT 30

void aside_free(struct aside *aside)
{
	g_free(aside->folder);
	g_ptr_array_unref(aside->paths);
	g_free(aside);
}

static bool run(const char *const *argv, GError **err)
{
	g_autoptr(Process) process = process_start(argv, &(struct process_options){ 0 }, err);

	return process && (!process_finish(process, slice_of(NULL)) ||
			   error_fatal(err, "%s", g_strchomp(process->err->str)));
}

static void delete_expired(const char *parent)
{
	g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *folder = g_build_filename(parent, name, NULL);
		long last_day = day_of(slice_of(name));
		if (last_day != NO_DAY && last_day < day_today())
			run(ARGS("rm", "-rf", folder), NULL);
	}
}

static bool add_ignored(const struct repo *worktree, GPtrArray *paths, GError **err)
{
	g_autoptr(GPtrArray) changes =
		changes_in_worktree(worktree, ARGS("--ignored=matching"), err);

	if (!changes)
		return false;
	for_each_ptr(const struct file_change, change, changes)
		if (change->staged == '!')
			g_ptr_array_add(paths, g_strdup(change->path));
	return true;
}

static bool move(const char *from, const char *to, const char *path, GError **err)
{
	g_autofree char *source = g_canonicalize_filename(path, from);
	g_autofree char *target = g_canonicalize_filename(path, to);

	if (!file_make_parent(target, err))
		return false;
	if (!g_rename(source, target))
		return true;
	return errno == EXDEV ? run(ARGS("mv", source, target), err)
			      : error_errno(err, "cannot move '%s'", source);
}

void aside_give_back(const struct aside *aside, const struct repo *worktree)
{
	for_each_ptr(const char, path, aside->paths)
		move(aside->folder, worktree->top, path, NULL);
}

struct aside *aside_take(const struct repo *worktree, GError **err)
{
	g_autoptr(Aside) aside = g_new(struct aside, 1);
	g_autofree char *parent = g_build_filename(worktree->common_dir, ASIDE_FOLDER, NULL);
	g_autofree char *name = g_path_get_basename(worktree->top);

	*aside = (struct aside){ NULL, g_ptr_array_new_with_free_func(g_free),
				 day_today() + DAYS_KEPT };
	delete_expired(parent);
	if (!add_ignored(worktree, aside->paths, err) ||
	    !staging_list_unwatched(worktree, aside->paths, err))
		return NULL;
	if (!aside->paths->len)
		return g_steal_pointer(&aside);
	aside->folder =
		g_strdup_printf("%s/%s-%s-XXXXXX", parent, day_format(aside->last_day).text, name);
	if (!file_make_parent(aside->folder, err) ||
	    (!g_mkdtemp(aside->folder) && !error_errno(err, "cannot create '%s'", aside->folder)))
		return NULL;
	for (guint i = 0; i < aside->paths->len; i++)
		if (!move(worktree->top, aside->folder, aside->paths->pdata[i], err)) {
			g_ptr_array_set_size(aside->paths, (int)i);
			aside_give_back(aside, worktree);
			return NULL;
		}
	return g_steal_pointer(&aside);
}
