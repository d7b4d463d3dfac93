#include "format/markdown/blocks.h"

#include <cmark.h>

#include "base/pattern.h"
#include "format/markdown/title.h"

struct start {
	unsigned line;
	enum md_kind kind;
	unsigned level;
};

static void add_start(GArray *starts, cmark_node *node, enum md_kind kind)
{
	struct start start = { (unsigned)cmark_node_get_start_line(node), kind,
			       (unsigned)cmark_node_get_heading_level(node) };

	g_array_append_val(starts, start);
}

static bool may_close_html(struct slice line)
{
	return memchr(line.ptr, '>', line.len) &&
	       (memmem(line.ptr, line.len, "-->", 3) || memmem(line.ptr, line.len, "</", 2));
}

/*
 * Only the blocks matter, and cmark spends most of its time on what is inside them. So it gets
 * the opening of each line, which decides the blocks, and the closers of comments and raw HTML.
 */
static void feed_line(cmark_parser *parser, struct slice line)
{
	size_t kept = 0;

	while (kept < line.len - 1 && !g_ascii_isalpha(line.ptr[kept]) && line.ptr[kept] != '[' &&
	       line.ptr[kept] != '\r' && !(line.ptr[kept] & 0x80))
		kept++;
	bool whole =
		memchr(line.ptr, '<', kept) || memchr(line.ptr, '`', kept) || may_close_html(line);
	const char *carriage_return = memchr(line.ptr, '\r', line.len);
	size_t len = carriage_return ? (size_t)(carriage_return - line.ptr) : line.len - 1;
	/* A lone CR ends a line for cmark, and a form feed is no space; we must agree on blank
	 * lines. */
	len = !slice_trim(line).len ? 0 : whole ? len : kept;
	cmark_parser_feed(parser, line.ptr, len);
	if (slice_trim(slice_cut(line, len, line.len)).len)
		cmark_parser_feed(parser, "x", 1);
	cmark_parser_feed(parser, "\n", 1);
}

/* For a title it gets a heading with hashes, and blank lines to keep the count. */
static void feed_outline(cmark_parser *parser, struct slice text, bool has_titles)
{
	struct slice fence = { 0 }, rest = text;
	struct title title = { 0 };
	bool has_gap = true;

	for (struct slice line; slice_next_line(&rest, &line); text = rest) {
		if (title.len) {
			feed_line(parser, slice_of("\n"));
			title.len -= line.len;
		} else if (has_titles && !fence.ptr && title_read(text, has_gap, &title) &&
			   !may_close_html(line)) {
			feed_line(parser, slice_of(&"###### x\n"[6 - title.level]));
			title.len -= line.len;
		} else {
			feed_line(parser, line);
			title.len = 0;
			has_gap = !slice_trim(line).len;
			if (has_titles && strchr("`~", *line.ptr))
				md_is_fenced(line, &fence);
		}
	}
}

/* cmark is trusted for the lines where blocks start; its ends are sometimes off. */
static GArray *find_starts(struct slice text, bool has_titles)
{
	GArray *starts = g_array_new(FALSE, FALSE, sizeof(struct start));
	cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);

	feed_outline(parser, text, has_titles);
	cmark_node *root = cmark_parser_finish(parser);
	for (cmark_node *node = cmark_node_first_child(root); node; node = cmark_node_next(node)) {
		cmark_node_type type = cmark_node_get_type(node);
		if (type != CMARK_NODE_LIST)
			add_start(starts, node,
				  type == CMARK_NODE_HEADING      ? MD_HEADING
				  : type == CMARK_NODE_CODE_BLOCK ? MD_CODE
								  : MD_PROSE);
		else
			for (cmark_node *item = cmark_node_first_child(node); item;
			     item = cmark_node_next(item))
				add_start(starts, item, MD_ITEM);
	}
	cmark_node_free(root);
	cmark_parser_free(parser);
	return starts;
}

static bool defines_link(struct slice line)
{
	static struct pattern definition = {
		.source = "^\\[[^]\\n]+\\]:[ \\t]*\\S+(?:[ \\t]+[\"'(].*)?\\s*$"
	};

	return line.ptr[0] == '[' && pattern_matches(&definition, line);
}

static struct slice content_of(const struct md_block *block, struct slice text)
{
	struct slice marker;
	struct title title;

	if (block->kind == MD_HEADING && title_read(text, true, &title))
		return title.words;
	text = slice_trim(text);
	if (block->kind == MD_HEADING && text.ptr[0] != '#')
		return slice_trim(slice_cut(text, 0, text_line_start(text, text.len)));
	if (block->kind == MD_HEADING || block->kind == MD_ITEM)
		slice_next_word(&text, &marker);
	return slice_trim(text);
}

static void link_blocks(struct md_doc *doc)
{
	const struct md_block *heading = NULL;

	for (size_t i = 0; i < doc->count; i++) {
		struct md_block *block = &doc->blocks[i];
		block->content = content_of(block, md_text(doc, block));
		while (block->kind == MD_HEADING && heading && heading->level >= block->level)
			heading = heading->parent;
		block->parent = heading;
		if (block->kind == MD_HEADING)
			heading = block;
	}
}

static void cut_blocks(struct md_doc *doc, const GArray *starts)
{
	/* Never NULL, so that `blocks + count` is defined for an empty file. */
	GArray *blocks = g_array_sized_new(FALSE, FALSE, sizeof(struct md_block), starts->len + 1);
	struct md_block *open = NULL;
	struct slice rest = doc->text;
	guint next = 0;
	unsigned number = 0;

	for (struct slice line; number++, slice_next_line(&rest, &line);) {
		struct start start = { .kind = MD_PROSE };
		while (next < starts->len &&
		       g_array_index(starts, struct start, next).line <= number)
			start = g_array_index(starts, struct start, next++);
		if (!slice_trim(line).len)
			continue;
		size_t offset = (size_t)(line.ptr - doc->text.ptr);
		bool opens = start.line || !open || open->kind == MD_LINK;
		if (opens && start.kind == MD_PROSE && defines_link(line))
			start.kind = MD_LINK;
		if (opens) {
			struct md_block block = { .kind = start.kind,
						  .level = start.level,
						  .line = number,
						  .lead = open ? open->end : 0,
						  .start = offset };
			g_array_append_val(blocks, block);
			open = &g_array_index(blocks, struct md_block, blocks->len - 1);
		}
		open->end = (size_t)(rest.ptr - doc->text.ptr);
	}
	doc->count = blocks->len;
	doc->blocks = (void *)g_array_free(blocks, FALSE);
}

static struct md_doc *parse(GBytes *saved, bool has_titles, GError **err)
{
	g_autoptr(MdDoc) doc = g_new0(struct md_doc, 1);

	doc->plain = text_to_plain(saved, &doc->form, err);
	if (!doc->plain)
		return NULL;
	doc->text = slice_of_bytes(doc->plain);
	g_autoptr(GArray) starts = find_starts(doc->text, has_titles);
	cut_blocks(doc, starts);
	link_blocks(doc);
	return g_steal_pointer(&doc);
}

struct md_doc *md_parse(GBytes *saved, GError **err)
{
	return parse(saved, false, err);
}

struct md_doc *md_parse_notes(GBytes *saved, GError **err)
{
	return parse(saved, true, err);
}

void md_free(struct md_doc *doc)
{
	g_bytes_unref(doc->plain);
	g_free(doc->blocks);
	g_free(doc);
}

char *md_heading_like(const struct md_doc *doc, const struct md_block *model, const char *title)
{
	struct slice text = md_text(doc, model), words = model->content;
	size_t start = (size_t)(words.ptr - text.ptr), last = text_line_start(text, text.len - 1);

	if (!last && slice_starts_with(slice_trim(text), "#"))
		return g_strdup_printf("%.*s %s\n", (int)model->level, "######", title);
	if (!last)
		return g_strdup_printf("%.*s%s%.*s", (int)start, text.ptr, title,
				       SLICE_ARGS(slice_cut(text, start + words.len, text.len)));
	g_autofree char *line = g_strnfill((size_t)MAX(g_utf8_strlen(title, -1), 3),
					   *slice_trim(slice_cut(text, last, text.len)).ptr);
	return text_line_start(text, start) ? g_strdup_printf("%s\n%s\n%s\n", line, title, line)
					    : g_strdup_printf("%s\n%s\n", title, line);
}

bool md_is_fenced(struct slice line, struct slice *fence)
{
	static struct pattern marks = { .source = "^\\s*+(`{3,}+(?!.*`)|~{3,}+)\\s*+(.?)" };
	struct slice words = slice_trim(line);
	struct match match;

	if (!words.len || !strchr("`~", *words.ptr) || !pattern_find(&marks, line, 0, &match))
		return fence->ptr;
	if (!fence->ptr)
		*fence = match.group[1];
	else if (*match.group[1].ptr == *fence->ptr && match.group[1].len >= fence->len &&
		 !match.group[2].len)
		*fence = (struct slice){ 0 };
	return true;
}
