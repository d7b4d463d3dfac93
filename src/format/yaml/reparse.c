/*
 * Versions of a log differ in a few entries, and libyaml is most of what a merge costs. So each
 * entry that another version spells byte for byte is replaced by an empty string, libyaml reads
 * what is left, and the entries are copied into its tree. Unless each stand-in comes back as a
 * whole entry, the text is parsed in full.
 */
#include "format/yaml/build.h"

#define EMPTY_ITEM "- \"\"\n"

/* An item of a top-level list, with all of its lines. */
struct known_item {
	struct slice lines;
	const struct yml_node *node;
};

struct stand_in {
	const struct known_item *item;
	size_t at;    /* of its quotes, in the short text */
	size_t start; /* of the item's lines, in the full text */
	size_t saved; /* how much shorter the short text is, from here on */
};

struct graft {
	struct yml_builder *tree;
	const struct stand_in *next, *end;
	size_t saved;
};

static guint hash_lines(const void *item)
{
	return (guint)slice_hash(((const struct known_item *)item)->lines);
}

static gboolean same_lines(const void *a, const void *b)
{
	return slice_equal(((const struct known_item *)a)->lines,
			   ((const struct known_item *)b)->lines);
}

static bool opens_item(struct slice text)
{
	return slice_starts_with(slice_cut(text, text_indent(text), text.len), "- ");
}

/* The first line of `text`, and those after it that are blank or indented further. */
static struct slice lines_of_item(struct slice text)
{
	size_t column = text_indent(text), end = text_line_end(text, 0);

	while (end < text.len) {
		size_t indent = text_indent(slice_cut(text, end, text.len));
		if (indent <= column && text.ptr[end + indent] != '\n')
			break;
		end = text_line_end(text, end);
	}
	return slice_cut(text, 0, end);
}

/* Only one that is all there is to its lines. */
static void remember(GHashTable *known, const struct yml_node *node)
{
	struct slice text = node->doc->text;
	size_t start = text_line_start(text, node->start);
	struct known_item item = { lines_of_item(slice_cut(text, start, text.len)), node };
	size_t end = start + item.lines.len;

	if (opens_item(item.lines) &&
	    node->start == start + text_indent(item.lines) + strlen("- ") &&
	    node->start < node->end && node->end < end && !yml_has_odd_break(item.lines))
		g_hash_table_add(known, g_memdup2(&item, sizeof(item)));
}

/* Anchors and directives give an item a meaning that its own bytes do not show. */
static bool is_plain_mapping(const struct yml_doc *doc)
{
	return doc && yml_is(doc->root, YML_MAPPING) && !doc->links->len &&
	       !memmem(doc->text.ptr, doc->root->start, "%TAG", strlen("%TAG"));
}

static GHashTable *items_of(const struct yml_doc *doc)
{
	GHashTable *known = g_hash_table_new_full(hash_lines, same_lines, g_free, NULL);

	for (size_t i = 0; i < doc->root->count; i++) {
		const struct yml_node *list = yml_at(doc->root, i);
		for (size_t k = 0;
		     list->kind == YML_SEQUENCE && list->style == YML_BLOCK && k < list->count; k++)
			remember(known, yml_at(list, k));
	}
	return known;
}

static GBytes *shorten(struct slice text, GHashTable *known, GArray *stand_ins)
{
	GString *out = g_string_new(NULL);

	for (size_t start = 0; start < text.len;) {
		struct slice rest = slice_cut(text, start, text.len);
		struct known_item here = { opens_item(rest)
						   ? lines_of_item(rest)
						   : slice_cut(rest, 0, text_line_end(rest, 0)),
					   NULL };
		size_t column = text_indent(rest);
		bool shrinks = here.lines.len >= column + strlen(EMPTY_ITEM);
		struct stand_in stand_in = { .item = shrinks ? g_hash_table_lookup(known, &here)
							     : NULL,
					     .at = out->len + column + strlen("- "),
					     .start = start };
		start += here.lines.len;
		string_add(out, stand_in.item ? slice_cut(rest, 0, column) : here.lines);
		if (!stand_in.item)
			continue;
		g_string_append(out, EMPTY_ITEM);
		stand_in.saved = start - out->len;
		g_array_append_val(stand_ins, stand_in);
	}
	return g_string_free_to_bytes(out);
}

/* The stand-in that `node`, of the short text, is; or NULL. */
static const struct stand_in *take_stand_in(struct graft *graft, const struct yml_node *node)
{
	const struct yml_node *list = node->parent;

	if (graft->next == graft->end || node->start != graft->next->at ||
	    node->kind != YML_SCALAR || !yml_is(list, YML_SEQUENCE) || list->style != YML_BLOCK ||
	    list->parent != node->doc->root)
		return NULL;
	graft->saved = graft->next->saved;
	return graft->next++;
}

/* Makes a copy of `node` pending. It lies `saved` further on. */
static void copy(struct graft *graft, const struct yml_node *node)
{
	const struct stand_in *stand_in = take_stand_in(graft, node);

	if (stand_in) {
		const struct known_item *item = stand_in->item;
		size_t old_start = (size_t)(item->lines.ptr - item->node->doc->text.ptr);
		copy(&(struct graft){ .tree = graft->tree, .saved = stand_in->start - old_start },
		     item->node);
		return;
	}
	struct yml_node *twin = yml_build_node(graft->tree);
	guint first = graft->tree->pending->len;

	twin->kind = node->kind;
	twin->style = node->style;
	twin->start = (guint32)(node->start + graft->saved);
	twin->end = (guint32)(node->end + graft->saved);
	if (node->kind == YML_SCALAR) {
		twin->value = g_string_chunk_insert_len(graft->tree->doc->strings, node->value,
							node->count);
		twin->count = node->count;
		twin->hash = node->hash;
	} else {
		for (size_t i = 0; i < node->count * (node->kind == YML_MAPPING ? 2 : 1); i++)
			copy(graft, node->children[i]);
		yml_build_collection(graft->tree, twin, first);
		const struct yml_node *last = yml_at(node, node->count - 1);
		if (last && last->end == node->end)
			twin->end = yml_at(twin, node->count - 1)->end;
	}
	g_ptr_array_add(graft->tree->pending, twin);
}

static struct yml_doc *parse_by_grafting(const struct yml_doc *other, GBytes *saved)
{
	g_auto(YmlBuilder) tree;

	if (!yml_builder_init(&tree, saved, NULL))
		return NULL;
	g_autoptr(GHashTable) known = items_of(other);
	g_autoptr(GArray) stand_ins = g_array_new(FALSE, FALSE, sizeof(struct stand_in));
	g_autoptr(GBytes) text = shorten(tree.doc->text, known, stand_ins);
	g_autoptr(YmlDoc) rest = stand_ins->len ? yml_parse(text, NULL) : NULL;
	if (!is_plain_mapping(rest) || rest->plain != text)
		return NULL;

	const struct stand_in *first = &g_array_index(stand_ins, struct stand_in, 0);
	struct graft graft = { &tree, first, first + stand_ins->len, 0 };
	copy(&graft, rest->root);
	tree.doc->root = tree.pending->pdata[0];
	return graft.next == graft.end ? g_steal_pointer(&tree.doc) : NULL;
}

struct yml_doc *yml_reparse(const struct yml_doc *other, GBytes *saved, GError **err)
{
	struct yml_doc *doc = is_plain_mapping(other) ? parse_by_grafting(other, saved) : NULL;

	return doc ? doc : yml_parse(saved, err);
}
