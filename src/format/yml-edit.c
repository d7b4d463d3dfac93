#include "format/yml-edit.h"

#include "format/yml-lines.h"

/* What is to happen to one collection. */
struct changes {
	const struct yml_node *collection;
	GHashTable *removed; /* members */
	GHashTable *values;  /* member -> cJSON */
	GPtrArray *added;    /* struct addition, by index once sorted */
};

struct addition {
	size_t index;
	cJSON *holder; /* an array or object of the one new member */
	char *comment;
};

struct yml_edit {
	const struct yml_doc *doc;
	GHashTable *changes; /* collection -> struct changes */
};

static void addition_free(void *data)
{
	struct addition *addition = data;

	cJSON_Delete(addition->holder);
	g_free(addition->comment);
	g_free(addition);
}

static void changes_free(void *data)
{
	struct changes *changes = data;

	g_hash_table_unref(changes->removed);
	g_hash_table_unref(changes->values);
	g_ptr_array_unref(changes->added);
	g_free(changes);
}

struct yml_edit *yml_edit_new(const struct yml_doc *doc)
{
	struct yml_edit *edit = g_new(struct yml_edit, 1);

	*edit = (struct yml_edit){ doc, g_hash_table_new_full(NULL, NULL, NULL, changes_free) };
	return edit;
}

void yml_edit_free(struct yml_edit *edit)
{
	g_hash_table_unref(edit->changes);
	g_free(edit);
}

static void json_free(void *json)
{
	cJSON_Delete(json);
}

static struct changes *changes_to(struct yml_edit *edit, const struct yml_node *collection)
{
	struct changes *changes = g_hash_table_lookup(edit->changes, collection);

	if (!changes) {
		changes = g_new(struct changes, 1);
		*changes = (struct changes){ collection, g_hash_table_new(NULL, NULL),
					     g_hash_table_new_full(NULL, NULL, NULL, json_free),
					     g_ptr_array_new_with_free_func(addition_free) };
		g_hash_table_insert(edit->changes, (void *)collection, changes);
	}
	return changes;
}

static void add(struct changes *changes, size_t index, cJSON *holder, struct slice comment)
{
	struct addition *addition = g_new(struct addition, 1);

	*addition = (struct addition){ MIN(index, yml_count(changes->collection)), holder,
				       slice_dup(comment) };
	g_ptr_array_add(changes->added, addition);
}

static const struct yml_node *own_value(const struct yml_node *mapping, const char *key)
{
	const struct yml_node *value = yml_get(mapping, key);

	return value && yml_at(mapping, value->index) == value ? value : NULL;
}

/* The value that an earlier change gave the key. */
static cJSON *value_given(struct changes *changes, const char *key)
{
	const struct yml_node *member = own_value(changes->collection, key);

	if (member)
		return g_hash_table_lookup(changes->values, member);
	for_each_ptr(struct addition, addition, changes->added)
		if (!strcmp(addition->holder->child->string, key))
			return addition->holder->child;
	return NULL;
}

void yml_edit_set(struct yml_edit *edit, const struct yml_node *mapping, const char *key,
		  cJSON *value)
{
	struct changes *changes = changes_to(edit, mapping);
	const struct yml_node *member = own_value(mapping, key);

	if (member) {
		g_hash_table_insert(changes->values, (void *)member, value);
		return;
	}
	cJSON *holder = cJSON_CreateObject();
	cJSON_AddItemToObject(holder, key, value);
	add(changes, G_MAXSIZE, holder, slice_of(NULL));
}

void yml_edit_insert(struct yml_edit *edit, const struct yml_node *mapping, const char *key,
		     size_t index, cJSON *value, struct slice comment)
{
	const struct yml_node *list = yml_get(mapping, key);
	bool exists = yml_is(list, YML_SEQUENCE) && list->count;
	cJSON *holder = exists ? NULL : value_given(changes_to(edit, mapping), key);

	if (!holder) {
		holder = cJSON_CreateArray();
		if (exists)
			add(changes_to(edit, list), index, holder, comment);
		else
			yml_edit_set(edit, mapping, key, holder);
	}
	cJSON_AddItemToArray(holder, value);
}

void yml_edit_remove(struct yml_edit *edit, const struct yml_node *member)
{
	g_hash_table_add(changes_to(edit, member->parent)->removed, (void *)member);
}

static void append_member(cJSON *collection, const char *key, cJSON *value)
{
	if (cJSON_IsObject(collection))
		cJSON_AddItemToObject(collection, key ? key : "", value);
	else
		cJSON_AddItemToArray(collection, value);
}

/* The value of `node` with every change within it made. */
static cJSON *changed_value(const struct yml_edit *edit, const struct yml_node *node)
{
	const struct changes *changes = g_hash_table_lookup(edit->changes, node);
	guint next = 0;

	if (!changes && (yml_is(node, YML_SCALAR) || (node && node->alias_of)))
		return yml_to_json(node);
	cJSON *json = yml_is(node, YML_SEQUENCE) ? cJSON_CreateArray() : cJSON_CreateObject();
	for (size_t i = 0; i <= yml_count(node); i++) {
		for (; changes && next < changes->added->len; next++) {
			const struct addition *addition = changes->added->pdata[next];
			if (addition->index > i)
				break;
			append_member(json, addition->holder->child->string,
				      cJSON_Duplicate(addition->holder->child, true));
		}
		const struct yml_node *member = yml_at(node, i);
		if (!member || (changes && g_hash_table_contains(changes->removed, member)))
			continue;
		const cJSON *given = changes ? g_hash_table_lookup(changes->values, member) : NULL;
		append_member(json, yml_string(yml_key_at(node, i)),
			      given ? cJSON_Duplicate(given, true) : changed_value(edit, member));
	}
	return json;
}

void yml_splice_value(struct splice *splice, const struct yml_node *node, const cJSON *value)
{
	struct slice text = node->doc->text;
	g_autoptr(GString) spelled = g_string_new(NULL);

	if (!node->parent) {
		g_autoptr(GBytes) document = yml_emit_document(value);
		if (text_line_start(text, node->start) < node->start)
			g_string_append_c(spelled, '\n');
		string_add(spelled, slice_of_bytes(document));
		splice_replace(splice, node->start, text_line_end(text, node->end),
			       slice_of_string(spelled));
		return;
	}
	if (!yml_is_block(node->parent) || yml_at(node->parent, node->index) != node) {
		yml_emit_flow(spelled, value);
		splice_replace(splice, node->start, node->end, slice_of_string(spelled));
		return;
	}
	struct yml_place place = { yml_lines_of(node).column, yml_dash_indent(node->doc) };
	size_t end = text_line_end(text, node->end) - 1;
	struct slice remark = slice_cut(text, node->end, MAX(end, node->end));

	yml_emit_value(spelled, value, node->parent->kind == YML_SEQUENCE, place);
	/* The remark at the end of the line must not land inside a block scalar. */
	const char *newline = strchr(spelled->str, '\n');
	bool opens_block = newline && (value->child || spelled->str[1] == '|');
	if (node->parent->kind == YML_SEQUENCE && value->child)
		opens_block = false;
	g_string_insert_len(spelled, opens_block ? newline - spelled->str : -1, remark.ptr,
			    (gssize)remark.len);
	splice_replace(splice, yml_value_slot(node), MAX(end, node->end), slice_of_string(spelled));
}

static bool separates_members_by_blank_lines(const struct yml_node *collection)
{
	return collection->kind == YML_SEQUENCE && collection->count > 1 &&
	       collection->doc->text.ptr[yml_lines_of(yml_at(collection, 1)).lead] == '\n';
}

static void splice_addition(struct splice *splice, const struct yml_node *collection,
			    const struct addition *addition, struct yml_place place)
{
	const char *gap = separates_members_by_blank_lines(collection) ? "\n" : "";
	g_autoptr(GString) lines = g_string_new(addition->index ? gap : "");
	struct slice comment = slice_of(addition->comment);
	struct yml_lines near = yml_lines_of(yml_at(collection, MAX(addition->index, 1) - 1));
	size_t at = addition->index ? near.end : near.line;

	for (struct slice line; slice_next_line(&comment, &line);)
		if (slice_trim(line).len)
			g_string_append_printf(lines, "%*s%.*s\n", (int)place.column, "",
					       SLICE_ARGS(slice_trim(line)));
	yml_emit_members(lines, addition->holder, place);
	g_string_append(lines, addition->index ? "" : gap);
	splice_replace(splice, at, at, slice_of_string(lines));
}

static void splice_changes(struct splice *splice, const struct changes *changes)
{
	const struct yml_node *collection = changes->collection;
	struct yml_place place = { yml_lines_of(yml_at(collection, 0)).column,
				   yml_dash_indent(collection->doc) };

	for_each_ptr(struct addition, addition, changes->added)
		splice_addition(splice, collection, addition, place);
	for (size_t i = 0; i < collection->count; i++) {
		const struct yml_node *member = yml_at(collection, i);
		const cJSON *value = g_hash_table_lookup(changes->values, member);
		if (g_hash_table_contains(changes->removed, member)) {
			struct yml_lines lines = yml_lines_of(member);
			splice_replace(splice, i ? lines.lead : lines.line, lines.end,
				       slice_of(""));
		} else if (value) {
			yml_splice_value(splice, member, value);
		}
	}
}

/* The node to write afresh, if the changes cannot be made line by line; else NULL. */
static const struct yml_node *needs_rewriting(const struct changes *changes)
{
	const struct yml_node *node = changes->collection, *first = yml_at(node, 0);

	if (yml_is_block(node) && g_hash_table_size(changes->removed) < node->count) {
		const struct addition *addition =
			changes->added->len ? changes->added->pdata[0] : NULL;
		bool displaces_first = g_hash_table_contains(changes->removed, first) ||
				       (addition && !addition->index);
		return displaces_first && yml_lines_of(first).shares_line ? node : NULL;
	}
	while (node->parent && !yml_is_block(node->parent))
		node = node->parent;
	return node;
}

static void expand_orphaned_aliases(struct splice *splice, const struct yml_doc *doc)
{
	g_autoptr(GPtrArray) orphans = g_ptr_array_new();

	for_each_ptr(struct yml_node, link, doc->links) {
		const struct yml_node *target = link->alias_of;
		/* A member added to the anchor's block lands just past its last line. */
		if (target && !splice_touches(splice, link->start, link->end) &&
		    splice_touches(splice, target->start,
				   text_line_end(doc->text, target->end) + yml_is_block(target)))
			g_ptr_array_add(orphans, link);
	}
	for_each_ptr(struct yml_node, alias, orphans) {
		g_autoptr(cJSON) value = yml_to_json(alias);
		yml_splice_value(splice, alias, value);
	}
}

static int by_index(const void *left, const void *right)
{
	const struct addition *a = *(struct addition *const *)left;
	const struct addition *b = *(struct addition *const *)right;

	return a->index < b->index ? -1 : a->index > b->index;
}

/* Inner collections first: what they gain must precede what follows them at the same offset. */
static int innermost_first(const void *left, const void *right)
{
	const struct yml_node *a = ((const struct changes *)left)->collection;
	const struct yml_node *b = ((const struct changes *)right)->collection;

	return a && b ? a->height - b->height : 0;
}

GBytes *yml_edit_finish(struct yml_edit *edit, GError **err)
{
	const struct yml_doc *doc = edit->doc;
	g_autoptr(Splice) splice = splice_new(doc->text);
	g_autoptr(GList) all = g_list_sort(g_hash_table_get_values(edit->changes), innermost_first);

	for (GList *link = all; link; link = link->next)
		g_ptr_array_sort(((struct changes *)link->data)->added, by_index);
	for (GList *link = all; link; link = link->next) {
		const struct changes *changes = link->data;
		const struct yml_node *whole = doc->root ? needs_rewriting(changes) : NULL;
		g_autoptr(cJSON) value = whole || !doc->root ? changed_value(edit, whole) : NULL;
		if (whole) {
			yml_splice_value(splice, whole, value);
		} else if (value) {
			g_autoptr(GBytes) document = yml_emit_document(value);
			splice_replace(splice, doc->text.len, doc->text.len,
				       slice_of_bytes(document));
		} else {
			splice_changes(splice, changes);
		}
	}
	expand_orphaned_aliases(splice, doc);

	g_autoptr(GBytes) plain = splice_apply(splice);
	g_autoptr(YmlDoc) proof = yml_parse(plain, err);
	if (!proof) {
		g_prefix_error(err, "the change would break the file: ");
		return NULL;
	}
	return text_restore(proof->text, doc->form);
}
