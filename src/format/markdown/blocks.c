#include "format/markdown/blocks.h"

#include <cmark.h>

#include "base/pattern.h"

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
static void feed_outline(cmark_parser *parser, struct slice text)
{
	for (struct slice line; slice_next_line(&text, &line);) {
		size_t kept = 0;
		while (kept < line.len - 1 && !g_ascii_isalpha(line.ptr[kept]) &&
		       line.ptr[kept] != '[' && line.ptr[kept] != '\r' && !(line.ptr[kept] & 0x80))
			kept++;
		bool whole = memchr(line.ptr, '<', kept) || memchr(line.ptr, '`', kept) ||
			     may_close_html(line);
		const char *carriage_return = memchr(line.ptr, '\r', line.len);
		size_t len = carriage_return ? (size_t)(carriage_return - line.ptr) : line.len - 1;
		cmark_parser_feed(parser, line.ptr, whole ? len : kept);
		if (!whole && kept < len)
			cmark_parser_feed(parser, "x", 1);
		cmark_parser_feed(parser, "\n", 1);
	}
}

/* cmark is trusted for the lines where blocks start; its ends are sometimes off. */
static GArray *find_starts(struct slice text)
{
	GArray *starts = g_array_new(FALSE, FALSE, sizeof(struct start));
	cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);

	feed_outline(parser, text);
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

/*
 * The level of an underlined version with no blank line between it and an item. To CommonMark it is
 * more words of that item; to its author, and to whoever adds a line above it, it is a heading.
 */
static unsigned crowded_version_level(struct slice text)
{
	static struct pattern version = {
		.source = "\\A\\[?v?\\d+\\.\\d.*\\n(?:(={3,})|-{3,})\\s*?\\n"
	};
	struct match match;

	return !pattern_find(&version, text, 0, &match) ? 0 : match.group[1].ptr ? 1 : 2;
}

static struct slice content_of(const struct md_block *block, struct slice text)
{
	struct slice marker;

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
	unsigned number = 0, underline = 0;

	for (struct slice line; number++, slice_next_line(&rest, &line);) {
		struct start start = { .kind = MD_PROSE };
		while (next < starts->len &&
		       g_array_index(starts, struct start, next).line <= number)
			start = g_array_index(starts, struct start, next++);
		if (!slice_trim(line).len)
			continue;
		size_t offset = (size_t)(line.ptr - doc->text.ptr);
		if (open && open->kind == MD_ITEM && !start.line && *line.ptr != ' ' &&
		    (start.level =
			     crowded_version_level(slice_cut(doc->text, offset, doc->text.len)))) {
			start.kind = MD_HEADING;
			start.line = number;
			underline = number + 1;
		}
		bool opens = (start.line && number != underline) || !open || open->kind == MD_LINK;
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

struct md_doc *md_parse(GBytes *saved, GError **err)
{
	g_autoptr(MdDoc) doc = g_new0(struct md_doc, 1);

	doc->plain = text_to_plain(saved, &doc->form, err);
	if (!doc->plain)
		return NULL;
	doc->text = slice_of_bytes(doc->plain);
	g_autoptr(GArray) starts = find_starts(doc->text);
	cut_blocks(doc, starts);
	link_blocks(doc);
	return g_steal_pointer(&doc);
}

void md_free(struct md_doc *doc)
{
	g_bytes_unref(doc->plain);
	g_free(doc->blocks);
	g_free(doc);
}

char *md_heading_like(const struct md_doc *doc, const struct md_block *model, const char *title)
{
	if (slice_starts_with(slice_trim(md_text(doc, model)), "#"))
		return g_strdup_printf("%.*s %s\n", (int)model->level, "######", title);
	g_autofree char *underline =
		g_strnfill((size_t)g_utf8_strlen(title, -1), model->level == 1 ? '=' : '-');
	return g_strdup_printf("%s\n%s\n", title, underline);
}

bool md_is_fenced(struct slice line, struct slice *fence)
{
	static struct pattern marks = { .source = "^\\s*+(`{3,}+(?!.*`)|~{3,}+)\\s*+(.?)" };
	struct match match;

	if (!pattern_find(&marks, line, 0, &match))
		return fence->ptr;
	if (!fence->ptr)
		*fence = match.group[1];
	else if (*match.group[1].ptr == *fence->ptr && match.group[1].len >= fence->len &&
		 !match.group[2].len)
		*fence = (struct slice){ 0 };
	return true;
}
