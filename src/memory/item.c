#include "memory/item.h"

#include "base/pattern.h"

const char *const todo_section_names[TODO_SECTIONS] = { "critical", "degraded", "normal",
							"annoying", "resolved" };

struct item item_parse(const struct md_block *block)
{
	/* The box, a strikethrough, the id (bare, emphasised, or after a type), and a tag. */
	static struct pattern opening = {
		.source =
			"^(?:\\[([ xX~-])\\](?:" SPACE "++|\\z))?(~~)?"
			"((?:\\[[\\w:.]+\\] (?=(?i:ISS)-\\d+:))?(?:\\*\\*|[[`])?(?i:ISS)-(\\d{1,9})\\b(?:\\*\\*|[]`])?:?(?:\\*\\*)?" SPACE
			"*+)?"
			"(?=(?:\\[[^]\\n]*\\] *){0,3}?\\[id:(\\w+)\\]|)"
	};
	struct slice content = block->content;
	struct match match = { 0 };

	pattern_find(&opening, content, 0, &match);
	struct item item = { .digits = match.group[4], .tag = match.group[5] };
	const char *closing = match.group[2].ptr ? memmem(content.ptr + match.end,
							  content.len - match.end, "~~", 2)
						 : NULL;
	size_t end = closing ? (size_t)(closing - content.ptr) : content.len;

	if (match.group[1].ptr)
		item.mark = g_ascii_tolower(*match.group[1].ptr);
	item.core = slice_cut(content, match.end - match.group[3].len, end);
	item.is_struck = closing;
	item.text = slice_cut(content, match.end, end);
	item.note = slice_cut(content, closing ? end + 2 : end, content.len);
	return item;
}

enum todo_section todo_section_of(const struct md_block *block)
{
	static struct pattern word = {
		.source =
			"(?i)^[^a-z]*(?:(critical)|(degraded)|(normal)|(annoying)|(?:recently )?(resolved))\\b"
	};
	struct match match;

	for (; block; block = block->parent) {
		if (block->kind != MD_HEADING || !pattern_find(&word, block->content, 0, &match))
			continue;
		for (enum todo_section section = 0; section < TODO_SECTIONS; section++)
			if (match.group[section + 1].ptr)
				return section;
	}
	return TODO_UNKNOWN;
}

guint64 heading_key(const struct md_block *heading)
{
	struct slice text = heading->content;
	g_autoptr(GString) words = g_string_new(NULL);

	for (const char *at = text.ptr; at < text.ptr + text.len; at = g_utf8_next_char(at))
		if (g_unichar_isalnum(g_utf8_get_char(at)) || strchr(".+#", *at))
			g_string_append_unichar(words, g_unichar_tolower(g_utf8_get_char(at)));
	return slice_hash(words->len ? slice_of_string(words) : text);
}

guint64 heading_path_key(const struct md_block *block)
{
	guint64 key = 0;

	for (block = block->parent; block; block = block->parent)
		key = hash_combine(key, heading_key(block));
	return key;
}
