#include "memory/v1/outline.h"

#include "base/pattern.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* A Markdown parser sees no heading behind a glyph, or with no-break spaces in it. */
static GBytes *with_plain_headings(struct slice text)
{
	static struct pattern opening = { .source = "^(?:\\xe2[\\x80-\\xbf]{2}(?: |" NO_BREAK_SPACE
						    ")*)?(?=#{1,6}(?: |" NO_BREAK_SPACE "))" };
	g_autoptr(GString) lines = g_string_new_len(text.ptr, (gssize)text.len);
	GString *out = g_string_sized_new(text.len);
	struct match match;

	for (char *at = lines->str; (at = strchr(at, '\r'));)
		*at = at[1] == '\n' ? ' ' : '\n';
	text = slice_of_string(lines);
	for (struct slice line; slice_next_line(&text, &line);) {
		if (!strchr("#\xe2", *line.ptr) || !pattern_find(&opening, line, 0, &match)) {
			string_add(out, line);
			continue;
		}
		g_autoptr(GString) heading =
			g_string_new_len(line.ptr + match.end, (gssize)(line.len - match.end));
		g_string_replace(heading, NO_BREAK_SPACE, " ", 0);
		string_add(out, slice_of_string(heading));
	}
	return g_string_free_to_bytes(out);
}

static void find_sections(struct outline *outline)
{
	const struct md_doc *doc = outline->doc;
	struct section *last = outline->sections = g_new0(struct section, doc->count + 2);

	*last = (struct section){ .line = 1, .heading = slice_of(""), .body = doc->text };
	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		if (block->kind != MD_HEADING)
			continue;
		last->body.len = (size_t)(doc->text.ptr + block->start - last->body.ptr);
		*++last =
			(struct section){ .level = block->level,
					  .line = block->line,
					  .heading = block->content,
					  .body = slice_cut(doc->text, block->end, doc->text.len) };
	}
	outline->end = last + 1;
	for (struct section *section = outline->end; section-- > outline->sections;) {
		const struct section *next = section + 1;
		while (next < outline->end && next->level > section->level)
			next = next->next;
		section->next = next;
		section->whole = section->body;
		section->whole.len =
			(size_t)(next[-1].body.ptr + next[-1].body.len - section->body.ptr);
	}
}

struct outline *outline_parse(GBytes *markdown, GPtrArray *doubts, GError **err)
{
	struct text_form form;
	g_autoptr(GBytes) plain = text_to_plain(markdown, &form, err);
	g_autoptr(GBytes) tidy = plain ? with_plain_headings(slice_of_bytes(plain)) : NULL;
	struct md_doc *doc = tidy ? md_parse(tidy, err) : NULL;

	if (!doc)
		return NULL;
	struct outline *outline = g_new(struct outline, 1);
	*outline = (struct outline){ .doc = doc, .root = cJSON_CreateObject(), .doubts = doubts };
	find_sections(outline);
	return outline;
}

void outline_free(struct outline *outline)
{
	md_free(outline->doc);
	cJSON_Delete(outline->root);
	g_free(outline->sections);
	g_free(outline);
}

void outline_doubt(const struct outline *outline, const struct section *where, const char *format,
		   ...)
{
	FORMAT_INTO(doubt, format);
	if (outline->doubts)
		strings_add(outline->doubts, "%u: %s", where->line, doubt);
}
