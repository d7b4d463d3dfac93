#include "install/attributes.h"

#include "git/worktree.h"

/* Other tools' files that no person edits, and that should never stop a merge. */
static const char generated_files[] = "/.hatch3r/learnings/INDEX.md merge=" DRIVER_NAME "\n"
				      "/.hatch3r/learnings/.usage.jsonl merge=union\n"
				      "/.hatch3r/bypass-log.jsonl merge=union\n"
				      "/agents/roadmaps-progress.md merge=" DRIVER_NAME "\n";

static char *pattern_for(const char *path)
{
	g_autoptr(GString) pattern = g_string_new("/");

	for (const char *at = path; *at; at++)
		g_string_append_printf(pattern, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
	if (!strpbrk(pattern->str, " \t\n\""))
		return g_string_free(g_steal_pointer(&pattern), FALSE);
	g_autofree char *escaped = g_strescape(pattern->str, NULL);
	return g_strconcat("\"", escaped, "\"", NULL);
}

static void add_line(GString *lines, const char *pattern, const struct artifact *artifact)
{
	g_string_append_printf(lines, "%s merge=" DRIVER_NAME "%s\n", pattern,
			       artifact->list_key ? " diff=" DRIVER_NAME : "");
}

char *attributes_for(const struct layout *layout)
{
	GString *lines = g_string_new(NULL);

	for (const struct artifact *row = artifacts; row < artifacts + ARTIFACT_COUNT; row++) {
		const char *path = layout ? layout->paths[row->id] : row->path;
		if (row->format == FORMAT_PROSE ||
		    (!layout && !g_str_has_prefix(path ? path : *row->globs, MEMORY_FOLDER "/")))
			continue;
		if (path && worktree_path_is_inside(path)) {
			g_autofree char *pattern = pattern_for(path);
			add_line(lines, pattern, row);
		}
		for (const char *const *glob = row->globs; glob && *glob; glob++) {
			g_autofree char *pattern = g_strconcat("/", *glob, NULL);
			add_line(lines, pattern, row);
		}
	}
	if (layout)
		g_string_append(lines, generated_files);
	return g_string_free(lines, FALSE);
}
