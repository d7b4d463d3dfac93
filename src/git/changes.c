#include "git/changes.h"

static void change_free(void *change)
{
	g_free(((struct file_change *)change)->path);
	g_free(change);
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
	GPtrArray *changes = output ? g_ptr_array_new_with_free_func(change_free) : NULL;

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
	GPtrArray *changes = output ? g_ptr_array_new_with_free_func(change_free) : NULL;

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
