/* libyaml's events, turned into the tree of format/yml.h. */
#include <yaml.h>

#include "format/yml.h"

#define MEMORY_BLOCK 16384

struct parser {
	yaml_parser_t libyaml;
	struct yml_doc *doc;
	GHashTable *anchors;
	GPtrArray *pending; /* children of the collections that are still open */
	char *block;
	size_t block_left;
	size_t characters, bytes; /* one place in the text, counted both ways */
	size_t aliased_nodes;
	GError **err;
};

static void *allocate(struct parser *parser, size_t size)
{
	if (size > parser->block_left || !parser->block) {
		parser->block_left = MAX(size, MEMORY_BLOCK);
		parser->block = g_malloc(parser->block_left);
		g_ptr_array_add(parser->doc->memory, parser->block);
	}
	parser->block_left -= size;
	return parser->block + parser->block_left;
}

/* libyaml's marks count characters. Successive marks are close together. */
static guint32 offset_of(struct parser *parser, yaml_mark_t mark)
{
	struct slice text = parser->doc->text;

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
	struct text_cursor cursor = { .text = parser->doc->text };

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

/* Its style is set, and decides whether it can be null. */
static void set_value(struct parser *parser, struct yml_node *node, struct slice value)
{
	node->kind = YML_SCALAR;
	node->value = g_string_chunk_insert_len(parser->doc->strings, value.ptr, (gssize)value.len);
	node->count = (guint32)value.len;
	node->hash = yml_is_null(node) ? 0 : slice_hash(value);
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
	set_value(parser, node, value);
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

static bool follows_question_mark(const struct yml_node *key)
{
	size_t at = key->start;

	while (at && g_ascii_isspace(key->doc->text.ptr[at - 1]))
		at--;
	return at && key->doc->text.ptr[at - 1] == '?' &&
	       !memchr(key->doc->text.ptr + at, '\n', key->start - at);
}

/* YAML also ends a line at a lone CR, U+0085, U+2028 and U+2029, and skips a BOM that starts one.
 */
static bool has_odd_break(struct slice text)
{
	for (const char *at = text.ptr, *end = at + text.len; at < end; at++)
		if ((*at == '\r' && at[1] != '\n') || !strncmp(at, "\xef\xbb\xbf", 3) ||
		    !strncmp(at, "\xc2\x85", 2) || !strncmp(at, "\xe2\x80\xa8", 3) ||
		    !strncmp(at, "\xe2\x80\xa9", 3))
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

static void adopt_children(struct parser *parser, struct yml_node *node, guint first)
{
	guint total = parser->pending->len - first;
	guint step = node->kind == YML_MAPPING ? 2 : 1;

	node->count = total / step;
	node->children = allocate(parser, total * sizeof(void *));
	node->hash = node->kind;
	if (node->style == YML_BLOCK &&
	    has_odd_break(slice_cut(node->doc->text, text_line_start(node->doc->text, node->start),
				    node->start)))
		node->style = YML_FLOW;
	for (guint i = 0; i < total; i++) {
		struct yml_node *child = node->children[i] = parser->pending->pdata[first + i];
		/* libyaml puts the missing value of a `? key` at the next token, which may be lines
		 * away. */
		if (step == 2 && i % 2 && child->start == child->end &&
		    follows_question_mark(node->children[i - 1]))
			child->start = child->end = node->children[i - 1]->end;
		child->parent = node;
		child->index = i / step;
		node->weight += child->weight;
		node->height = MAX(node->height, child->height + 1);
		if (i && i % step == 0 && node->style == YML_BLOCK &&
		    !starts_own_line(node->children[i - 1], child))
			node->style = YML_FLOW;
		if (step == 1)
			node->hash = hash_combine(node->hash, child->hash);
		else if (i % 2)
			node->hash += hash_combine(node->children[i - 1]->hash, child->hash);
		else if (child->kind != YML_SCALAR || follows_question_mark(child))
			node->style = YML_FLOW;
	}
	node->hash = hash_combine(node->hash, node->count);
	if (step == 2 && total)
		note_repeated_keys(parser->doc, parser->pending->pdata + first, node->count);
	g_ptr_array_set_size(parser->pending, (gint)first);
}

static bool read_node(struct parser *parser, yaml_event_t *event, unsigned depth);

static bool read_collection(struct parser *parser, const yaml_event_t *opening,
			    struct yml_node *node, unsigned depth)
{
	bool mapping = opening->type == YAML_MAPPING_START_EVENT;
	bool flow = mapping ? opening->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
			    : opening->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
	guint first = parser->pending->len;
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
	adopt_children(parser, node, first);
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

/* Reads the node that `event` opens onto `parser->pending`, and deletes the event. */
static bool read_node(struct parser *parser, yaml_event_t *event, unsigned depth)
{
	struct yml_node *node = allocate(parser, sizeof(*node));
	const char *anchor = anchor_of(event);
	bool ok = true;

	*node = (struct yml_node){ .doc = parser->doc, .weight = 1 };
	node->start = offset_of(parser, event->start_mark);
	node->end = offset_of(parser, event->end_mark);
	if (anchor)
		node->anchor = g_string_chunk_insert(parser->doc->strings, anchor);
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
		return refuse(parser, node->start, "nested deeper than the limit of 64 levels");
	if (node->anchor)
		g_hash_table_insert(parser->anchors, (char *)node->anchor, node);
	g_ptr_array_add(parser->pending, node);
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
		const struct yml_node *root = parser->pending->pdata[parser->pending->len - 1];
		if (yml_is_null(root))
			continue;
		if (parser->doc->root)
			return refuse(parser, root->start, "a second YAML document begins here");
		parser->doc->root = root;
	}
	return false;
}

static struct yml_doc *doc_new(void)
{
	struct yml_doc *doc = g_new0(struct yml_doc, 1);

	doc->links = g_ptr_array_new();
	doc->repeated_keys = g_ptr_array_new();
	doc->memory = g_ptr_array_new_with_free_func(g_free);
	doc->strings = g_string_chunk_new(MEMORY_BLOCK);
	return doc;
}

static struct yml_node *add_scalar(struct parser *parser, const char *value, enum yml_style style)
{
	struct yml_node *node = allocate(parser, sizeof(*node));

	*node = (struct yml_node){ .doc = parser->doc, .weight = 1, .style = style };
	set_value(parser, node, slice_of(value));
	return node;
}

static struct yml_node *add_json(struct parser *parser, const cJSON *json)
{
	guint first = parser->pending->len;
	const cJSON *member;

	if (cJSON_IsString(json))
		return add_scalar(parser, json->valuestring, YML_QUOTED);
	if (!cJSON_IsObject(json) && !cJSON_IsArray(json)) {
		g_autofree char *literal = cJSON_PrintUnformatted(json);
		return add_scalar(parser, literal, YML_PLAIN);
	}
	struct yml_node *node = allocate(parser, sizeof(*node));
	*node = (struct yml_node){ .doc = parser->doc,
				   .weight = 1,
				   .kind = cJSON_IsObject(json) ? YML_MAPPING : YML_SEQUENCE,
				   .style = YML_FLOW };
	cJSON_ArrayForEach(member, json) {
		if (node->kind == YML_MAPPING)
			g_ptr_array_add(parser->pending,
					add_scalar(parser, member->string, YML_QUOTED));
		struct yml_node *child = add_json(parser, member);
		g_ptr_array_add(parser->pending, child);
	}
	adopt_children(parser, node, first);
	return node;
}

struct yml_doc *yml_of_json(const cJSON *root)
{
	struct yml_doc *doc = doc_new();
	g_autoptr(GPtrArray) pending = g_ptr_array_new();

	doc->text = slice_of("");
	doc->root = add_json(&(struct parser){ .doc = doc, .pending = pending }, root);
	return doc;
}

struct yml_doc *yml_parse(GBytes *saved, GError **err)
{
	g_autoptr(YmlDoc) doc = doc_new();
	g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) pending = g_ptr_array_new();
	struct parser parser = { .doc = doc, .anchors = anchors, .pending = pending, .err = err };

	doc->plain = text_to_plain(saved, &doc->form, err);
	if (!doc->plain)
		return NULL;
	doc->text = slice_of_bytes(doc->plain);
	/* libyaml would skip a second BOM without counting it. */
	parser.bytes = slice_starts_with(doc->text, "\xef\xbb\xbf") ? 3 : 0;

	yaml_parser_initialize(&parser.libyaml);
	yaml_parser_set_input_string(&parser.libyaml, (const guchar *)doc->text.ptr, doc->text.len);
	bool ok = read_stream(&parser);
	yaml_parser_delete(&parser.libyaml);
	return ok ? g_steal_pointer(&doc) : NULL;
}

void yml_free(struct yml_doc *doc)
{
	g_bytes_unref(doc->plain);
	g_ptr_array_unref(doc->links);
	g_ptr_array_unref(doc->repeated_keys);
	g_ptr_array_unref(doc->memory);
	g_string_chunk_free(doc->strings);
	g_free(doc);
}
