#include "format/yaml/build.h"

/* A project can have thousands of small documents in memory at once. */
static size_t block_size(const struct yml_doc *doc)
{
	return CLAMP(doc->text.len / 1024, 1, 16) * 1024;
}

bool yml_builder_init(struct yml_builder *builder, GBytes *saved, GError **err)
{
	struct yml_doc *doc = g_new0(struct yml_doc, 1);

	*builder = (struct yml_builder){ .doc = doc, .pending = g_ptr_array_new() };
	doc->links = g_ptr_array_new();
	doc->repeated_keys = g_ptr_array_new();
	doc->memory = g_ptr_array_new_with_free_func(g_free);
	doc->plain = text_to_plain(saved, &doc->form, err);
	doc->text = slice_of_bytes(doc->plain);
	doc->strings = g_string_chunk_new(block_size(doc));
	return doc->plain;
}

void yml_builder_release(struct yml_builder *builder)
{
	g_clear_pointer(&builder->doc, yml_free);
	g_ptr_array_unref(builder->pending);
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

static void *allocate(struct yml_builder *builder, size_t size)
{
	if (size > builder->block_left || !builder->block) {
		builder->block_left = MAX(size, block_size(builder->doc));
		builder->block = g_malloc(builder->block_left);
		g_ptr_array_add(builder->doc->memory, builder->block);
	}
	builder->block_left -= size;
	return builder->block + builder->block_left;
}

struct yml_node *yml_build_node(struct yml_builder *builder)
{
	struct yml_node *node = allocate(builder, sizeof(*node));

	*node = (struct yml_node){ .doc = builder->doc, .weight = 1 };
	return node;
}

void yml_build_scalar(struct yml_builder *builder, struct yml_node *node, struct slice value)
{
	node->kind = YML_SCALAR;
	node->value =
		g_string_chunk_insert_len(builder->doc->strings, value.ptr, (gssize)value.len);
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

static bool follows_question_mark(const struct yml_node *key)
{
	size_t at = key->start;

	while (at && g_ascii_isspace(key->doc->text.ptr[at - 1]))
		at--;
	return at && key->doc->text.ptr[at - 1] == '?' &&
	       !memchr(key->doc->text.ptr + at, '\n', key->start - at);
}

/* YAML also ends a line at a lone CR, U+0085, U+2028 and U+2029, and skips a BOM after one. */
static bool yml_has_odd_break(struct slice text)
{
	bool has_cr = memchr(text.ptr, '\r', text.len);

	while (text.len) {
		const char *at = text.ptr;
		if (*at & 0x80
			    ? slice_starts_with(text, BOM) || slice_starts_with(text, "\xc2\x85") ||
				      slice_starts_with(text, "\xe2\x80\xa8") ||
				      slice_starts_with(text, "\xe2\x80\xa9")
			    : *at == '\r' && at[1] != '\n')
			return true;
		text = slice_cut(text, !has_cr && slice_starts_ascii(text) ? 8 : 1, text.len);
	}
	return false;
}

/* Whether nothing but blanks, comments and its dash lies between two members' lines. */
static bool starts_own_line(const struct yml_node *previous, const struct yml_node *member)
{
	struct slice between =
		slice_cut(member->doc->text, previous->end, MAX(previous->end, member->start));

	return memchr(between.ptr, '\n', between.len) && !yml_has_odd_break(between);
}

/* Whether a collection that libyaml calls a block can be cut into its members by lines. */
static bool has_member_lines(const struct yml_node *node)
{
	struct slice text = node->doc->text;

	if (!node->count || yml_has_odd_break(slice_cut(text, text_line_start(text, node->start),
							node->children[0]->start)))
		return false;
	for (size_t i = 0; i < node->count; i++) {
		const struct yml_node *key = yml_key_at(node, i);
		if ((key && (key->kind != YML_SCALAR || follows_question_mark(key))) ||
		    (i && !starts_own_line(yml_at(node, i - 1), key ? key : yml_at(node, i))))
			return false;
	}
	return true;
}

void yml_build_collection(struct yml_builder *builder, struct yml_node *node, guint first)
{
	guint total = builder->pending->len - first;
	guint step = node->kind == YML_MAPPING ? 2 : 1;

	node->count = total / step;
	node->children = allocate(builder, total * sizeof(void *));
	node->hash = node->kind;
	for (guint i = 0; i < total; i++) {
		struct yml_node *child = node->children[i] = builder->pending->pdata[first + i];
		const struct yml_node *key = i % step ? node->children[i - 1] : NULL;
		/* libyaml puts the missing value of a `? key` at the next token, however far. */
		if (key && child->start == child->end && follows_question_mark(key))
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
		note_repeated_keys(builder->doc, builder->pending->pdata + first, node->count);
	g_ptr_array_set_size(builder->pending, (gint)first);
}
