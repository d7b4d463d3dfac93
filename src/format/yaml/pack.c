/* The number of nodes, then each node before its children: a record, its anchor and its value. */
#include "format/yaml/pack.h"

#include "base/json-pack.h"

struct record {
	guint64 hash;
	guint32 count, start, end, weight;
	guint32 alias_of; /* counts the document's links from 1 */
	guint8 height, kind, style, has_anchor;
};

static size_t child_count(const struct yml_node *node)
{
	return node->kind == YML_SCALAR    ? 0
	       : node->kind == YML_MAPPING ? 2 * node->count
					   : node->count;
}

/* Returns the number of nodes. */
static guint32 pack_node(GString *out, const struct yml_node *node, GHashTable *links)
{
	struct record record = {
		node->hash,   node->count,
		node->start,  node->end,
		node->weight, GPOINTER_TO_UINT(g_hash_table_lookup(links, node->alias_of)),
		node->height, node->kind,
		node->style,  node->anchor != NULL
	};
	guint32 nodes = 1;

	g_string_append_len(out, (const char *)&record, sizeof(record));
	if (node->anchor)
		pack_string(out, node->anchor);
	if (node->anchor || node->alias_of)
		g_hash_table_insert(links, (void *)node,
				    GUINT_TO_POINTER(g_hash_table_size(links) + 1));
	if (!node->alias_of && node->kind == YML_SCALAR)
		pack_string(out, node->value);
	for (size_t i = 0; !node->alias_of && i < child_count(node); i++)
		nodes += pack_node(out, node->children[i], links);
	return nodes;
}

GString *yml_pack(const struct yml_doc *doc)
{
	g_autoptr(GHashTable) links = g_hash_table_new(NULL, NULL);
	g_autoptr(GString) out = g_string_set_size(g_string_new(NULL), sizeof(guint32));
	guint32 nodes = doc->root ? pack_node(out, doc->root, links) : 0;

	memcpy(out->str, &nodes, sizeof(nodes));
	return doc->repeated_keys->len || doc->links->len != g_hash_table_size(links)
		       ? NULL
		       : g_steal_pointer(&out);
}

struct unpacker {
	struct yml_doc *doc;
	struct slice rest;
	struct yml_node *nodes, **children; /* the next that are free */
};

static struct yml_node *unpack_node(struct unpacker *from, const struct yml_node *parent,
				    size_t index)
{
	struct yml_node *node = from->nodes++;
	struct record record;

	memcpy(&record, from->rest.ptr, sizeof(record));
	from->rest = slice_cut(from->rest, sizeof(record), from->rest.len);
	*node = (struct yml_node){ .doc = from->doc,
				   .parent = parent,
				   .index = (guint32)index,
				   .anchor = record.has_anchor ? unpack_string(&from->rest) : NULL,
				   .hash = record.hash,
				   .count = record.count,
				   .start = record.start,
				   .end = record.end,
				   .weight = record.weight,
				   .height = record.height,
				   .kind = record.kind,
				   .style = record.style };
	if (record.has_anchor || record.alias_of)
		g_ptr_array_add(from->doc->links, node);
	if (record.alias_of) {
		node->alias_of = from->doc->links->pdata[record.alias_of - 1];
		node->children = node->alias_of->children;
	} else if (node->kind == YML_SCALAR) {
		node->value = unpack_string(&from->rest);
	} else {
		node->children = from->children;
		from->children += child_count(node);
		for (size_t i = 0; i < child_count(node); i++)
			node->children[i] =
				unpack_node(from, node, node->kind == YML_MAPPING ? i / 2 : i);
	}
	return node;
}

static void *own(struct yml_doc *doc, void *block)
{
	g_ptr_array_add(doc->memory, block);
	return block;
}

struct yml_doc *yml_unpack(GBytes *saved, GBytes *packed, GError **err)
{
	struct yml_doc *doc = yml_doc_new(saved, err);
	struct slice rest = slice_of_bytes(packed);
	guint32 nodes;

	memcpy(&nodes, rest.ptr, sizeof(nodes));
	if (!doc || !nodes)
		return doc;
	doc->packed = g_bytes_ref(packed);
	struct unpacker from = { doc, slice_cut(rest, sizeof(nodes), rest.len),
				 own(doc, g_new(struct yml_node, nodes)),
				 own(doc, g_new(struct yml_node *, nodes)) };
	doc->root = unpack_node(&from, NULL, 0);
	return doc;
}
