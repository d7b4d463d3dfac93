/* What a parser lets through: conflict markers and repeated keys. */
#include "check/file.h"

#define MARKER_SIZE 7

static bool is_marker(struct slice line, char sign)
{
	size_t run = 0;

	while (run < line.len && line.ptr[run] == sign)
		run++;
	return run >= MARKER_SIZE && (run == line.len || g_ascii_isspace(line.ptr[run]));
}

static void find_markers(struct checked_file *file, struct slice rest, bool *open)
{
	for (struct slice line; slice_next_line(&rest, &line);) {
		bool opens = is_marker(line, '<'), closes = is_marker(line, '>');
		if (opens || (closes && !*open))
			checked_file_flag(file, RULE_CONFLICT_MARKER, NULL,
					  (size_t)(line.ptr - file->cursor.text.ptr),
					  "a conflict marker is left");
		*open = opens || (*open && !closes);
	}
}

void check_markers(struct checked_file *file)
{
	const struct md_doc *doc = file->log ? file->log->md : NULL;
	bool open = false;

	/* Among list items a fenced marker is an example; in a design, fences are content. */
	if (!doc || file->kind->format != FORMAT_ITEMS) {
		find_markers(file, file->cursor.text, &open);
		return;
	}
	for (size_t i = 0; i < doc->count; i++)
		if (doc->blocks[i].kind != MD_CODE)
			find_markers(file, md_text(doc, &doc->blocks[i]), &open);
}

void check_keys(struct checked_file *file)
{
	if (!file->log->yml)
		return;
	for_each_ptr(const struct yml_node, key, file->log->yml->repeated_keys) {
		g_autofree char *name = checked_file_quote(slice_of(yml_string(key)));
		checked_file_flag(file, RULE_KEY_REPEATED, NULL, key->start,
				  "the key '%s' is repeated", name);
	}
}
