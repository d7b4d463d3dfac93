#include "worktree/ignored.h"

#include <glib/gstdio.h>
#include <unistd.h>

#include "base/pattern.h"
#include "git/worktree.h"
#include "worktree/checkpoint.h"

/* What tools make again by themselves, as in the folder of an objective's harness. */
static bool is_cache(const char *path)
{
	static struct pattern cache = { .source = "/(node_modules|__pycache__|\\.venv)/" };

	return pattern_matches(&cache, slice_of(path)) || strstr(path, FILE_TEMPORARY_PREFIX);
}

/* A file's bytes, or a symlink's target. NULL for anything else. */
static GBytes *content_of(const char *path, GStatBuf *status, GError **err)
{
	if (g_lstat(path, status)) {
		*status = (GStatBuf){ 0 };
		return NULL;
	}
	if (S_ISLNK(status->st_mode)) {
		char *target = g_file_read_link(path, err);
		return target ? g_bytes_new_take(target, strlen(target) + 1) : NULL;
	}
	g_autoptr(GMappedFile) file =
		S_ISREG(status->st_mode) ? g_mapped_file_new(path, FALSE, err) : NULL;
	return file ? g_mapped_file_get_bytes(file) : NULL;
}

static bool create(const char *path, GBytes *content, mode_t mode, GError **err)
{
	if (!S_ISLNK(mode))
		return file_replace(path, slice_of_bytes(content), FILE_PRIVATE, err) &&
		       (!g_chmod(path, mode & 0777) || error_errno(err, "cannot write '%s'", path));
	return file_make_parent(path, err) && (!symlink(g_bytes_get_data(content, NULL), path) ||
					       error_errno(err, "cannot write '%s'", path));
}

static char *candidate(const struct repo *from, const char *path, unsigned taken)
{
	g_autofree char *worktree = g_path_get_basename(from->top);

	if (taken < 2)
		return taken ? g_strdup_printf("%s.from-%s", path, worktree) : g_strdup(path);
	return g_strdup_printf("%s.from-%s-%u", path, worktree, taken);
}

/* The place on disk, without following a symlink at its end. */
static char *locate(const struct repo *repo, const char *path, GError **err)
{
	g_autofree char *parent = g_path_get_dirname(path);
	g_autofree char *name = g_path_get_basename(path);
	g_autofree char *folder =
		strchr(path, '/') ? worktree_locate(repo, parent, err) : g_strdup(repo->top);

	return folder ? g_build_filename(folder, name, NULL) : NULL;
}

static bool carry(struct repo *from, struct repo *to, const char *path, GPtrArray *carried,
		  GError **err)
{
	g_autofree char *source = g_build_filename(from->top, path, NULL);
	GStatBuf status, other;
	g_autoptr(GBytes) content = content_of(source, &status, err);

	if (!content)
		return !S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode);
	for (unsigned taken = 0;; taken++) {
		g_autofree char *name = candidate(from, path, taken);
		g_autofree char *target = locate(to, name, err);
		if (!target)
			return false;
		g_autoptr(GBytes) present = content_of(target, &other, NULL);
		if (bytes_equal(present, content))
			return true;
		if (!other.st_mode) {
			g_ptr_array_add(carried, g_steal_pointer(&name));
			return create(target, content, status.st_mode, err);
		}
	}
}

bool carry_ignored(struct repo *from, struct repo *to, GPtrArray *carried, GError **err)
{
	g_auto(GStrv) usual = checkpoint_pathspecs(from, err);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	if (!usual)
		return false;
	g_strv_builder_addv(builder, (const char **)usual);
	/* The folders of evidence and of learnings. */
	g_strv_builder_add_many(builder, "agents/memory", ".hatch3r", NULL);
	g_auto(GStrv) pathspecs = g_strv_builder_end(builder);
	g_autoptr(GPtrArray) paths =
		worktree_find(from, FIND_IGNORED, (const char *const *)pathspecs, err);
	g_autoptr(FileLock) lock = paths ? worktree_lock(to, err) : NULL;
	for (guint i = 0; lock && i < paths->len; i++)
		if (!is_cache(paths->pdata[i]) && !carry(from, to, paths->pdata[i], carried, err))
			return false;
	return lock;
}
