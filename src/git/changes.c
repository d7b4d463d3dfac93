#include "git/changes.h"

#include <sys/stat.h>

#include "base/file.h"

static void change_free(void *change)
{
	g_free(((struct file_change *)change)->path);
	g_free(change);
}

GPtrArray *changes_new(void)
{
	return g_ptr_array_new_with_free_func(change_free);
}

void changes_add(GPtrArray *changes, const char *path, unsigned mode, const struct object_id *id)
{
	struct file_change change = { g_strdup(path), .mode = mode, .id = *id };

	g_ptr_array_add(changes, g_memdup2(&change, sizeof(change)));
}

GPtrArray *changes_in_worktree(const struct repo *repo, const char *const *args, GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_add_many(builder, "--no-optional-locks", "status", "--porcelain", "-z",
				"--no-renames", "--untracked-files=all", NULL);
	g_strv_builder_addv(builder, (const char **)args);
	g_auto(GStrv) command = g_strv_builder_end(builder);
	g_autoptr(GBytes) output = git_read(repo, (const char *const *)command, err);
	struct slice rest = slice_of_bytes(output);
	GPtrArray *changes = output ? changes_new() : NULL;

	for (const char *line; changes && (line = git_next_field(&rest));) {
		struct file_change change = { .path = g_strdup(line + strlen("XY ")),
					      .staged = line[0],
					      .unstaged = line[1] };
		g_ptr_array_add(changes, g_memdup2(&change, sizeof(change)));
	}
	return changes;
}

GPtrArray *changes_of_diff(const struct repo *repo, const char *const *args, const char *const *env,
			   GError **err)
{
	g_autoptr(GBytes) output = git_ask(repo, args, env, slice_of(NULL), err);
	struct slice rest = slice_of_bytes(output);
	GPtrArray *changes = output ? changes_new() : NULL;

	for (const char *line, *path;
	     changes && (line = git_next_field(&rest)) && (path = git_next_field(&rest));) {
		/* :old-mode new-mode old-id new-id letter */
		g_auto(GStrv) fields = g_strsplit(line, " ", 5);
		struct file_change change = { .path = g_strdup(path),
					      .staged = *fields[4],
					      .mode = (unsigned)strtoul(fields[1], NULL, 8),
					      .id = object_id_of(slice_of(fields[3])) };
		g_ptr_array_add(changes, g_memdup2(&change, sizeof(change)));
	}
	return changes;
}

GPtrArray *changes_between(const struct repo *repo, const char *from, const char *to, GError **err)
{
	return changes_of_diff(repo, ARGS("diff-tree", "-r", "--raw", "-z", from, to), NULL, err);
}

bool change_is_untracked(const struct file_change *change)
{
	return change->staged == '?' || change->staged == '!';
}

/* `path` if it exists, else the file that stands where it needs a folder, else NULL. */
static char *occupant_of(const struct repo *repo, const char *path)
{
	for (const char *end = path; *end;) {
		end += 1 + strcspn(end + 1, "/");
		g_autofree char *part = g_strndup(path, (size_t)(end - path));
		g_autofree char *file = g_build_filename(repo->top, part, NULL);
		struct stat status;
		if (lstat(file, &status))
			break;
		if (!*end || !S_ISDIR(status.st_mode))
			return g_steal_pointer(&part);
	}
	return NULL;
}

char *changes_find_obstacle(const struct repo *repo, const GPtrArray *changes, const char *path)
{
	g_autofree char *occupant = occupant_of(repo, path);

	for (guint i = 0; occupant && i < changes->len; i++) {
		const struct file_change *change = changes->pdata[i];
		/* Git lists an ignored folder as one path, with a final slash. */
		bool holds_it = g_str_has_suffix(change->path, "/") &&
				g_str_has_prefix(occupant, change->path);
		if (change_is_untracked(change) &&
		    (holds_it || path_is_below(change->path, occupant)))
			return g_steal_pointer(&occupant);
	}
	return NULL;
}

GHashTable *changes_renames(const struct repo *repo, const char *from, const char *to, GError **err)
{
	g_autoptr(GBytes) listing = git_read(
		repo,
		ARGS("diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", from, to),
		err);
	struct slice rest = slice_of_bytes(listing);
	GHashTable *renames =
		listing ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) : NULL;

	for (const char *source, *target; rest.len && git_next_field(&rest) &&
					  (source = git_next_field(&rest)) &&
					  (target = git_next_field(&rest));)
		g_hash_table_insert(renames, g_strdup(source), g_strdup(target));
	return renames;
}
