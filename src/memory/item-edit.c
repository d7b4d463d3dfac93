#include "memory/item-edit.h"

#include "base/pattern.h"
#include "format/splice.h"
#include "memory/todo.h"

char *item_words(const char *text)
{
	static struct pattern opener = {
		.source =
			"^(?|()(?:[-*+#]+(?: |$)|[>]|<!--|```|~~|\\[[ xX]\\]|___|\\[[^]]*\\]:)|(\\d+)[.)](?: |$))"
	};
	g_autofree char *words = slice_on_one_line(slice_of(text));
	GString *line = g_string_new(words);
	struct match match;

	if (pattern_find(&opener, slice_of_string(line), 0, &match))
		g_string_insert_c(line, (gssize)match.group[1].len, '\\');
	return g_string_free(line, FALSE);
}

static GBytes *replace(const struct md_doc *doc, size_t start, size_t end, const char *with)
{
	g_autoptr(Splice) splice = splice_new(doc->text);

	splice_replace(splice, start, end, slice_of(with));
	g_autoptr(GBytes) plain = splice_apply(splice);
	return text_restore(slice_of_bytes(plain), doc->form);
}

static const struct md_block *after(const struct md_doc *doc, const struct md_block *block)
{
	return block + 1 < doc->blocks + doc->count ? block + 1 : NULL;
}

static bool is(const struct md_block *block, enum md_kind kind)
{
	return block && block->kind == kind;
}

static bool has_gap(const struct md_block *block)
{
	return block->lead < block->start;
}

/* The item whose bullet and spacing a new list copies; NULL if the file has none. */
static const struct md_block *model_item(const struct md_doc *doc)
{
	for (size_t i = 1; i < doc->count; i++)
		if (doc->blocks[i].kind == MD_ITEM && doc->blocks[i - 1].kind == MD_HEADING)
			return &doc->blocks[i];
	return NULL;
}

static char *line_like(const struct md_doc *doc, const struct md_block *model, const char *content)
{
	struct slice text = model ? md_text(doc, model) : slice_of("-");
	size_t indent = text_indent(text);

	return g_strdup_printf("%*s%c %s\n", (int)indent, "",
			       strchr("*+", text.ptr[indent]) ? text.ptr[indent] : '-', content);
}

/* Starts a list below `last`. */
static GBytes *begin_list(const struct md_doc *doc, const struct md_block *last,
			  const char *content)
{
	const struct md_block *model = model_item(doc), *next = after(doc, last);
	g_autofree char *line = line_like(doc, model, content);
	bool replaces = last->kind == MD_PROSE && todo_is_placeholder(last);
	bool tight = replaces || (last->kind == MD_HEADING && model && !has_gap(model));
	g_autofree char *lines =
		g_strconcat(tight ? "" : "\n", line, next && !has_gap(next) ? "\n" : "", NULL);

	return replace(doc, replaces ? last->start : last->end, last->end, lines);
}

GBytes *item_insert(const struct md_doc *doc, const struct md_block *heading, const char *content,
		    bool on_top)
{
	const struct md_block *first = NULL, *last = NULL, *bottom = heading;

	for (const struct md_block *block = heading ? after(doc, heading) : doc->blocks;
	     block && !block->level; block = after(doc, block)) {
		first = first || block->kind != MD_ITEM ? first : block;
		last = block->kind == MD_ITEM ? block : last;
		bottom = block->kind == MD_LINK ? bottom : block;
	}
	if (!first)
		return begin_list(doc, bottom, content);
	g_autofree char *line = line_like(doc, on_top ? first : last, content);
	if (first == last && todo_is_placeholder(first))
		return replace(doc, first->start, first->end, line);
	const char *gap = first != last && is(first + 1, MD_ITEM) && has_gap(first + 1) ? "\n" : "";
	g_autofree char *lines =
		on_top ? g_strconcat(line, gap, NULL) : g_strconcat(gap, line, NULL);
	size_t at = on_top ? first->start : last->end;
	return replace(doc, at, at, lines);
}

GBytes *item_remove(const struct md_doc *doc, const struct md_block *item)
{
	const struct md_block *next = after(doc, item);
	bool opens_list = item == doc->blocks || item[-1].kind != MD_ITEM;

	/* The gap above it must stay if what follows has none, or is to open the list. */
	if (next && (!has_gap(next) || (opens_list && next->kind == MD_ITEM)))
		return replace(doc, item->start, next->start, "");
	return replace(doc, item->lead, item->end, "");
}

GBytes *heading_insert_lines(const struct md_doc *doc, const struct md_block *before,
			     const char *heading)
{
	size_t index = before ? (size_t)(before - doc->blocks) : doc->count;

	while (!before && index && doc->blocks[index - 1].kind == MD_LINK)
		index--;
	size_t at = index ? doc->blocks[index - 1].end : 0;
	bool crowded = index < doc->count && !has_gap(&doc->blocks[index]);
	g_autofree char *lines = g_strconcat(at ? "\n" : "", heading, crowded ? "\n" : "", NULL);
	return replace(doc, at, at, lines);
}

GBytes *heading_insert(const struct md_doc *doc, const struct md_block *before, unsigned level,
		       const char *title)
{
	g_autofree char *heading =
		before && before->level == level
			? md_heading_like(doc, before, title)
			: g_strdup_printf("%.*s %s\n", (int)level, "######", title);

	return heading_insert_lines(doc, before, heading);
}

const struct md_block *heading_next(const struct md_doc *doc, const struct md_block *heading)
{
	const struct md_block *block = after(doc, heading);

	/* Whatever stands under it has a parent at or after it. */
	while (block && block->parent && block->parent >= heading)
		block = after(doc, block);
	return block;
}
