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

static void find_markers(struct review *review, struct slice rest, bool *open)
{
	for (struct slice line; slice_next_line(&rest, &line);) {
		bool opens = is_marker(line, '<'), closes = is_marker(line, '>');
		if (opens || (closes && !*open))
			review_flag(review, RULE_CONFLICT_MARKER, NULL,
				    (size_t)(line.ptr - review->cursor.text.ptr),
				    "a conflict marker is left");
		*open = opens || (*open && !closes);
	}
}

void judge_markers(struct review *review)
{
	const struct md_doc *doc = review->log ? review->log->md : NULL;
	bool open = false;

	/* Among list items a fenced marker is an example; in a design, fences are content. */
	if (!doc || review->artifact->format != FORMAT_ITEMS) {
		find_markers(review, review->cursor.text, &open);
		return;
	}
	for (size_t i = 0; i < doc->count; i++)
		if (doc->blocks[i].kind != MD_CODE)
			find_markers(review, md_text(doc, &doc->blocks[i]), &open);
}

void judge_keys(struct review *review)
{
	if (!review->log->yml)
		return;
	for_each_ptr(const struct yml_node, key, review->log->yml->repeated_keys) {
		g_autofree char *name = review_quote(slice_of(yml_string(key)));
		review_flag(review, RULE_KEY_REPEATED, NULL, key->start, "the key '%s' is repeated",
			    name);
	}
}
