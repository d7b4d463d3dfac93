#include "workflow/attributes.h"

#include "format/text.h"
#include "git/worktree.h"

#define BEGIN "# Written by 'git agentera init'.\n"
#define END "# End of git agentera's lines.\n"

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

bool attributes_write(const char *path, const char *lines, bool *changed, GError **err)
{
	g_autoptr(GBytes) saved = NULL;
	struct text_form form;

	if (!file_read(path, &saved, err))
		return false;
	g_autoptr(GBytes) plain = text_to_plain(saved, &form, err);
	if (!plain)
		return error_in_file(err, path);
	g_autofree char *old = slice_dup(slice_of_bytes(plain));
	const char *begin = strstr(old, BEGIN), *end = begin ? strstr(begin, END) : NULL;
	size_t from = end ? (size_t)(begin - old) : strlen(old);
	size_t to = end ? (size_t)(end - old) + strlen(END) : from;
	g_autofree char *block = lines ? g_strconcat(BEGIN, lines, END, NULL) : g_strdup("");
	g_autofree char *new = g_strdup_printf("%.*s%s%s", (int)from, old, block, old + to);

	*changed = strcmp(old, new) != 0;
	if (!*changed)
		return true;
	/* A user's file may be a link into their dotfiles. */
	g_autofree char *real = realpath(path, NULL);
	g_autoptr(GBytes) text = text_restore(slice_of(new), form);
	return *new ? file_replace(real ? real : path, slice_of_bytes(text), 0, err)
		    : file_remove(path, err);
}
