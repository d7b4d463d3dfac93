/* Makes the tree of format/yaml/tree.h, from the leaves up: of libyaml's events, or of values. */
#include <yaml.h>

#include "format/yaml/tree.h"

static struct yml_doc *doc_new(void)
{
	struct yml_doc *doc = g_new0(struct yml_doc, 1);

	doc->text = slice_of(NULL);
	doc->links = g_ptr_array_new();
	doc->repeated_keys = g_ptr_array_new();
	doc->memory = g_ptr_array_new_with_free_func(g_free);
	return doc;
}

struct yml_doc *yml_doc_new(GBytes *saved, GError **err)
{
	g_autoptr(YmlDoc) doc = doc_new();

	if (!(doc->plain = text_to_plain_unchecked(saved, &doc->form, err)))
		return NULL;
	doc->text = slice_of_bytes(doc->plain);
	return g_steal_pointer(&doc);
}

void yml_free(struct yml_doc *doc)
{
	g_bytes_unref(doc->plain);
	g_bytes_unref(doc->packed);
	g_ptr_array_unref(doc->links);
	g_ptr_array_unref(doc->repeated_keys);
	g_ptr_array_unref(doc->memory);
	g_free(doc);
}

/* A copy, followed by a NUL. A malloc() for each node would add a tenth to `status`. */
static void *keep(struct yml_doc *doc, const void *data, size_t size)
{
	size_t aligned = (size / sizeof(guint64) + 1) * sizeof(guint64);

	if (aligned > doc->room) {
		doc->room = MAX(aligned, CLAMP(doc->text.len / 1024, 1, 16) * 1024);
		g_ptr_array_add(doc->memory, g_malloc0(doc->room));
	}
	doc->room -= aligned;
	char *place = (char *)doc->memory->pdata[doc->memory->len - 1] + doc->room;
	return size ? memcpy(place, data, size) : place;
}

static struct yml_node *node_new(struct yml_doc *doc)
{
	struct yml_node node = { .doc = doc, .weight = 1 };

	return keep(doc, &node, sizeof(node));
}

static void finish_scalar(struct yml_doc *doc, struct yml_node *node, struct slice value)
{
	node->kind = YML_SCALAR;
	node->value = keep(doc, value.ptr, value.len);
	node->count = (guint32)value.len;
	node->hash = yml_is_null(node) ? 0 : slice_hash(value);
}

static int by_hash(const void *left, const void *right)
{
	const struct yml_node *a = *(struct yml_node *const *)left;
	const struct yml_node *b = *(struct yml_node *const *)right;

	if (a->hash != b->hash)
		return a->hash < b->hash ? -1 : 1;
	return a->start < b->start ? -1 : a->start > b->start;
}

/* libyaml accepts them without a word. `pairs` is scratch space. */
static void note_repeated_keys(struct yml_doc *doc, void **pairs, size_t count)
{
	qsort(pairs, count, 2 * sizeof(*pairs), by_hash);
	for (size_t i = 1; i < count; i++)
		if (yml_equal(pairs[2 * i], pairs[2 * i - 2]))
			g_ptr_array_add(doc->repeated_keys, pairs[2 * i]);
}

/* Whether a question mark stands before the key of that pair, on its line or above. */
static bool has_explicit_key(const struct yml_node *mapping, size_t index)
{
	struct slice text = mapping->doc->text;
	size_t at = index ? mapping->children[2 * index - 1]->end : mapping->start;

	for (size_t end = mapping->children[2 * index]->start; at < end;
	     at = text.ptr[at] == '#' ? text_line_end(text, at) : at + 1)
		if (text.ptr[at] == '?')
			return true;
	return false;
}

/* YAML also ends a line at a lone CR, U+0085, U+2028 and U+2029, and skips a BOM after one. */
static bool has_odd_break(struct slice text)
{
	for (; text.len; text = slice_cut(text, 1, text.len))
		if (*text.ptr & 0x80
			    ? slice_starts_with(text, BOM) || slice_starts_with(text, "\xc2\x85") ||
				      slice_starts_with(text, "\xe2\x80\xa8") ||
				      slice_starts_with(text, "\xe2\x80\xa9")
			    : *text.ptr == '\r' && text.ptr[1] != '\n')
			return true;
	return false;
}

/* Whether nothing but blanks, comments and its dash lies between two members' lines. */
static bool starts_own_line(const struct yml_node *previous, const struct yml_node *member)
{
	struct slice between =
		slice_cut(member->doc->text, previous->end, MAX(previous->end, member->start));

	return memchr(between.ptr, '\n', between.len) && !has_odd_break(between);
}

/* Whether a collection that libyaml calls a block can be cut into its members by lines. */
static bool has_member_lines(const struct yml_node *node)
{
	struct slice text = node->doc->text;

	if (!node->count || has_odd_break(slice_cut(text, text_line_start(text, node->start),
						    node->children[0]->start)))
		return false;
	for (size_t i = 0; i < node->count; i++) {
		const struct yml_node *key = yml_key_at(node, i);
		if ((key && (key->kind != YML_SCALAR || has_explicit_key(node, i))) ||
		    (i && !starts_own_line(yml_at(node, i - 1), key ? key : yml_at(node, i))))
			return false;
	}
	return true;
}

/* Its kind and style are set. `children` is left in any order. */
static void finish_collection(struct yml_doc *doc, struct yml_node *node, GPtrArray *children)
{
	guint total = children->len;
	guint step = node->kind == YML_MAPPING ? 2 : 1;

	node->count = total / step;
	node->children = keep(doc, children->pdata, total * sizeof(void *));
	node->hash = node->kind;
	for (guint i = 0; i < total; i++) {
		struct yml_node *child = node->children[i];
		const struct yml_node *key = i % step ? node->children[i - 1] : NULL;
		/* libyaml puts the missing value of a `? key` at the next token, however far. */
		if (key && child->start == child->end && has_explicit_key(node, i / step))
			child->start = child->end = key->end;
		child->parent = node;
		child->index = i / step;
		node->weight += child->weight;
		node->height = MAX(node->height, child->height + 1);
		if (key)
			node->hash += hash_combine(key->hash, child->hash);
		else if (node->kind == YML_SEQUENCE)
			node->hash = hash_combine(node->hash, child->hash);
	}
	node->hash = hash_combine(node->hash, node->count);
	if (node->style == YML_BLOCK && !has_member_lines(node))
		node->style = YML_FLOW;
	if (step == 2 && total)
		note_repeated_keys(doc, children->pdata, node->count);
}

struct parser {
	yaml_parser_t libyaml;
	struct yml_doc *doc;
	GHashTable *anchors;
	size_t characters, bytes; /* one place in the text, counted both ways */
	size_t aliased_nodes;
	GError **err;
};

/* libyaml's marks count characters. Successive marks are close together. */
static guint32 offset_of(struct parser *parser, yaml_mark_t mark)
{
	struct slice text = parser->doc->text;

	while (parser->characters < mark.index && parser->bytes < text.len) {
		size_t end = MIN(text.len, parser->bytes + mark.index - parser->characters);
		size_t ascii = slice_count_ascii(slice_cut(text, parser->bytes, end));
		parser->characters += MAX(ascii, 1);
		parser->bytes +=
			ascii ? ascii : (size_t)g_utf8_skip[(guchar)text.ptr[parser->bytes]];
	}
	for (; parser->characters > mark.index; parser->characters--)
		parser->bytes = (size_t)(g_utf8_prev_char(text.ptr + parser->bytes) - text.ptr);
	return (guint32)parser->bytes;
}

static bool refuse(struct parser *parser, size_t offset, const char *problem)
{
	return error_at(parser->err, text_position_at(parser->doc->text, offset), "%s", problem);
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
	finish_scalar(parser->doc, node, value);
	if (node->style == YML_BLOCK)
		trim_block_scalar(node);
	return true;
}

static void make_alias(struct yml_node *node, const struct yml_node *target)
{
	struct yml_node own = *node;

	*node = *target;
	node->doc = own.doc;
	node->alias_of = target;
	node->anchor = NULL;
	node->start = own.start;
	node->end = own.end;
}

static bool read_alias(struct parser *parser, const yaml_event_t *event, struct yml_node *node)
{
	const struct yml_node *target =
		g_hash_table_lookup(parser->anchors, event->data.alias.anchor);

	if (!target)
		return refuse(parser, node->start,
			      "the alias names no anchor that stands before it");
	parser->aliased_nodes += target->weight;
	if (parser->aliased_nodes > YML_ALIASED_NODE_LIMIT)
		return refuse(parser, node->start, "aliases expand to more than a million nodes");
	make_alias(node, target);
	return true;
}

static struct yml_node *read_node(struct parser *parser, yaml_event_t *event, unsigned depth);

static bool read_collection(struct parser *parser, const yaml_event_t *opening,
			    struct yml_node *node, unsigned depth)
{
	bool mapping = opening->type == YAML_MAPPING_START_EVENT;
	bool flow = mapping ? opening->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
			    : opening->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
	g_autoptr(GPtrArray) children = g_ptr_array_new();
	yaml_event_t event;

	node->kind = mapping ? YML_MAPPING : YML_SEQUENCE;
	node->style = flow ? YML_FLOW : YML_BLOCK;
	for (;;) {
		if (!next_event(parser, &event))
			return false;
		if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT)
			break;
		struct yml_node *child = read_node(parser, &event, depth + 1);
		if (!child)
			return false;
		g_ptr_array_add(children, child);
	}
	finish_collection(parser->doc, node, children);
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

/* Reads the node that `event` opens, and deletes the event. */
static struct yml_node *read_node(struct parser *parser, yaml_event_t *event, unsigned depth)
{
	struct yml_node *node = node_new(parser->doc);
	const char *anchor = anchor_of(event);
	bool ok = true;

	node->start = offset_of(parser, event->start_mark);
	node->end = offset_of(parser, event->end_mark);
	if (anchor)
		node->anchor = keep(parser->doc, anchor, strlen(anchor));
	if (anchor || event->type == YAML_ALIAS_EVENT)
		g_ptr_array_add(parser->doc->links, node);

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
		ok = refuse(parser, node->start, "nested deeper than the limit of 64 levels");
	if (node->anchor)
		g_hash_table_insert(parser->anchors, (char *)node->anchor, node);
	return ok ? node : NULL;
}

static bool read_stream(struct parser *parser)
{
	for (yaml_event_t event; next_event(parser, &event);) {
		yaml_event_type_t type = event.type;
		if (parser->libyaml.encoding != YAML_UTF8_ENCODING)
			return refuse(parser, 0, "the text is not UTF-8");
		if (type == YAML_STREAM_END_EVENT)
			return true;
		if (type == YAML_STREAM_START_EVENT || type == YAML_DOCUMENT_START_EVENT ||
		    type == YAML_DOCUMENT_END_EVENT) {
			yaml_event_delete(&event);
			continue;
		}
		const struct yml_node *root = read_node(parser, &event, 0);
		if (!root)
			return false;
		if (yml_is_null(root))
			continue;
		if (parser->doc->root)
			return refuse(parser, root->start, "a second YAML document begins here");
		parser->doc->root = root;
	}
	return false;
}

struct yml_doc *yml_parse(GBytes *saved, GError **err)
{
	g_autoptr(YmlDoc) doc = yml_doc_new(saved, err);
	g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GError) failure = NULL;
	struct parser parser = { .doc = doc, .anchors = anchors, .err = &failure };

	if (!doc)
		return NULL;
	struct slice text = doc->text;
	/* libyaml would skip a second BOM without counting it. */
	parser.bytes = slice_starts_with(text, BOM) ? strlen(BOM) : 0;

	yaml_parser_initialize(&parser.libyaml);
	yaml_parser_set_input_string(&parser.libyaml, (const guchar *)text.ptr, text.len);
	bool ok = read_stream(&parser);
	yaml_parser_delete(&parser.libyaml);
	/* A wrong encoding is the fault to name, even where libyaml stumbles before it. */
	if (!ok && text_check_encoding(slice_of_bytes(saved), err))
		g_propagate_error(err, g_steal_pointer(&failure));
	return ok ? g_steal_pointer(&doc) : NULL;
}

static struct yml_node *scalar_of(struct yml_doc *doc, const char *value, enum yml_style style)
{
	struct yml_node *node = node_new(doc);

	node->style = style;
	finish_scalar(doc, node, slice_of(value));
	return node;
}

static struct yml_node *collection_of(struct yml_doc *doc, enum yml_kind kind, GPtrArray *children)
{
	struct yml_node *node = node_new(doc);

	node->kind = kind;
	node->style = YML_FLOW;
	finish_collection(doc, node, children);
	return node;
}

static struct yml_node *node_of_json(struct yml_doc *doc, const cJSON *json)
{
	if (cJSON_IsString(json))
		return scalar_of(doc, json->valuestring, YML_QUOTED);
	if (!cJSON_IsObject(json) && !cJSON_IsArray(json)) {
		g_autofree char *literal = cJSON_PrintUnformatted(json);
		return scalar_of(doc, literal, YML_PLAIN);
	}

	g_autoptr(GPtrArray) children = g_ptr_array_new();
	for_each_json(member, json) {
		if (cJSON_IsObject(json))
			g_ptr_array_add(children, scalar_of(doc, member->string, YML_QUOTED));
		g_ptr_array_add(children, node_of_json(doc, member));
	}
	return collection_of(doc, cJSON_IsObject(json) ? YML_MAPPING : YML_SEQUENCE, children);
}

struct yml_doc *yml_of_json(const cJSON *root)
{
	struct yml_doc *doc = doc_new();

	doc->root = node_of_json(doc, root);
	return doc;
}

struct yml_doc *yml_of_lists(const char *const *keys, const GPtrArray *const *items)
{
	struct yml_doc *doc = doc_new();
	g_autoptr(GPtrArray) pairs = g_ptr_array_new();

	for (; *keys; keys++, items++) {
		g_autoptr(GPtrArray) aliases = g_ptr_array_new();
		for_each_ptr(const struct yml_node, item, *items) {
			struct yml_node *alias = node_new(doc);
			make_alias(alias, item);
			g_ptr_array_add(aliases, alias);
		}
		g_ptr_array_add(pairs, scalar_of(doc, *keys, YML_QUOTED));
		g_ptr_array_add(pairs, collection_of(doc, YML_SEQUENCE, aliases));
	}
	doc->root = collection_of(doc, YML_MAPPING, pairs);
	return doc;
}
