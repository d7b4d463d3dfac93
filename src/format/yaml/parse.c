/* libyaml's events, turned into the tree of format/yaml/tree.h. */
#include <yaml.h>

#include "format/yaml/build.h"

struct parser {
	yaml_parser_t libyaml;
	struct yml_builder *tree;
	GHashTable *anchors;
	size_t characters, bytes; /* one place in the text, counted both ways */
	size_t aliased_nodes;
	GError **err;
};

/* libyaml's marks count characters. Successive marks are close together. */
static guint32 offset_of(struct parser *parser, yaml_mark_t mark)
{
	struct slice text = parser->tree->doc->text;

	while (parser->characters < mark.index && parser->bytes < text.len) {
		bool ascii = mark.index - parser->characters >= 8 &&
			     slice_starts_ascii(slice_cut(text, parser->bytes, text.len));
		parser->characters += ascii ? 8 : 1;
		parser->bytes += ascii ? 8 : (size_t)g_utf8_skip[(guchar)text.ptr[parser->bytes]];
	}
	for (; parser->characters > mark.index; parser->characters--)
		parser->bytes = (size_t)(g_utf8_prev_char(text.ptr + parser->bytes) - text.ptr);
	return (guint32)parser->bytes;
}

static bool refuse(struct parser *parser, size_t offset, const char *problem)
{
	struct text_cursor cursor = { .text = parser->tree->doc->text };

	return error_at(parser->err, text_position(&cursor, offset), "%s", problem);
}

static bool next_event(struct parser *parser, yaml_event_t *event)
{
	const yaml_parser_t *libyaml = &parser->libyaml;

	if (yaml_parser_parse(&parser->libyaml, event))
		return true;
	g_autofree char *problem = g_strjoin(
		" ", libyaml->problem ? libyaml->problem : "cannot parse", libyaml->context, NULL);
	return refuse(parser,
		      libyaml->error == YAML_READER_ERROR
			      ? libyaml->problem_offset
			      : offset_of(parser, libyaml->problem_mark),
		      problem);
}

/* libyaml ends a block scalar after the blank lines that follow it. */
static void trim_block_scalar(struct yml_node *node)
{
	struct slice text = node->doc->text;
	bool keeps_blank_lines =
		g_str_has_suffix(node->value, "\n\n") || !strcmp(node->value, "\n");
	size_t last = text_line_start(text, node->end);

	last = MAX(last, node->start + 1) - 1;
	while (!keeps_blank_lines && last > node->start && g_ascii_isspace(text.ptr[last]))
		last--;
	node->end = (guint32)text_line_end(text, last) - 1;
}

static bool read_scalar(struct parser *parser, const yaml_event_t *event, struct yml_node *node)
{
	struct slice value = { (const char *)event->data.scalar.value, event->data.scalar.length };
	yaml_scalar_style_t style = event->data.scalar.style;

	if (memchr(value.ptr, '\0', value.len))
		return refuse(parser, node->start, "a value holds a NUL character");
	if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE) {
		node->style = YML_BLOCK;
	} else {
		bool plain = style == YAML_PLAIN_SCALAR_STYLE &&
			     g_strcmp0((const char *)event->data.scalar.tag, YAML_STR_TAG);
		node->style = plain ? YML_PLAIN : YML_QUOTED;
	}
	yml_build_scalar(parser->tree, node, value);
	if (node->style == YML_BLOCK)
		trim_block_scalar(node);
	return true;
}

static bool read_alias(struct parser *parser, const yaml_event_t *event, struct yml_node *node)
{
	const struct yml_node *target =
		g_hash_table_lookup(parser->anchors, event->data.alias.anchor);
	guint32 start = node->start, end = node->end;

	if (!target)
		return refuse(parser, start, "the alias names no anchor that stands before it");
	parser->aliased_nodes += target->weight;
	if (parser->aliased_nodes > YML_ALIASED_NODE_LIMIT)
		return refuse(parser, start, "aliases expand to more than a million nodes");
	*node = *target;
	node->alias_of = target;
	node->anchor = NULL;
	node->start = start;
	node->end = end;
	return true;
}

static bool read_node(struct parser *parser, yaml_event_t *event, unsigned depth);

static bool read_collection(struct parser *parser, const yaml_event_t *opening,
			    struct yml_node *node, unsigned depth)
{
	bool mapping = opening->type == YAML_MAPPING_START_EVENT;
	bool flow = mapping ? opening->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
			    : opening->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
	guint first = parser->tree->pending->len;
	yaml_event_t event;

	node->kind = mapping ? YML_MAPPING : YML_SEQUENCE;
	node->style = flow ? YML_FLOW : YML_BLOCK;
	for (;;) {
		if (!next_event(parser, &event))
			return false;
		if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT)
			break;
		if (!read_node(parser, &event, depth + 1))
			return false;
	}
	yml_build_collection(parser->tree, node, first);
	/* A block's closing mark lies past the comments that head the next member. */
	node->end = flow ? offset_of(parser, event.end_mark) : yml_at(node, node->count - 1)->end;
	return true;
}

static const char *anchor_of(const yaml_event_t *event)
{
	switch (event->type) {
	case YAML_SCALAR_EVENT:
		return (const char *)event->data.scalar.anchor;
	case YAML_SEQUENCE_START_EVENT:
		return (const char *)event->data.sequence_start.anchor;
	case YAML_MAPPING_START_EVENT:
		return (const char *)event->data.mapping_start.anchor;
	default:
		return NULL;
	}
}

/* Reads the node that `event` opens onto the pending ones, and deletes the event. */
static bool read_node(struct parser *parser, yaml_event_t *event, unsigned depth)
{
	struct yml_node *node = yml_build_node(parser->tree);
	const char *anchor = anchor_of(event);
	bool ok = true;

	node->start = offset_of(parser, event->start_mark);
	node->end = offset_of(parser, event->end_mark);
	if (anchor)
		node->anchor = g_string_chunk_insert(parser->tree->doc->strings, anchor);
	if (anchor || event->type == YAML_ALIAS_EVENT)
		g_ptr_array_add(parser->tree->doc->links, node);

	if (event->type == YAML_SCALAR_EVENT)
		ok = read_scalar(parser, event, node);
	else if (event->type == YAML_ALIAS_EVENT)
		ok = read_alias(parser, event, node);
	else if (depth < YML_DEPTH_LIMIT)
		ok = read_collection(parser, event, node, depth);
	else
		node->height = 1;
	yaml_event_delete(event);
	if (ok && depth + node->height > YML_DEPTH_LIMIT)
		return refuse(parser, node->start, "nested deeper than the limit of 64 levels");
	if (node->anchor)
		g_hash_table_insert(parser->anchors, (char *)node->anchor, node);
	g_ptr_array_add(parser->tree->pending, node);
	return ok;
}

static bool read_stream(struct parser *parser)
{
	for (yaml_event_t event; next_event(parser, &event);) {
		yaml_event_type_t type = event.type;
		if (type == YAML_STREAM_END_EVENT)
			return true;
		if (type == YAML_STREAM_START_EVENT || type == YAML_DOCUMENT_START_EVENT ||
		    type == YAML_DOCUMENT_END_EVENT) {
			yaml_event_delete(&event);
			continue;
		}
		if (!read_node(parser, &event, 0))
			return false;
		const struct yml_node *root =
			parser->tree->pending->pdata[parser->tree->pending->len - 1];
		if (yml_is_null(root))
			continue;
		if (parser->tree->doc->root)
			return refuse(parser, root->start, "a second YAML document begins here");
		parser->tree->doc->root = root;
	}
	return false;
}

struct yml_doc *yml_parse(GBytes *saved, GError **err)
{
	g_auto(YmlBuilder) tree;
	g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
	struct parser parser = { .tree = &tree, .anchors = anchors, .err = err };

	if (!yml_builder_init(&tree, saved, err))
		return NULL;
	struct slice text = tree.doc->text;
	/* libyaml would skip a second BOM without counting it. */
	parser.bytes = slice_starts_with(text, BOM) ? strlen(BOM) : 0;

	yaml_parser_initialize(&parser.libyaml);
	yaml_parser_set_input_string(&parser.libyaml, (const guchar *)text.ptr, text.len);
	bool ok = read_stream(&parser);
	yaml_parser_delete(&parser.libyaml);
	return ok ? g_steal_pointer(&tree.doc) : NULL;
}
