#include "format/yaml/edit.h"

#include "format/yaml/lines.h"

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
};

struct yml_edit {
	const struct yml_doc *doc;
	GHashTable *changes;   /* collection -> struct changes */
	GHashTable *rewritten; /* collections that cannot be changed line by line */
	GError *fault;         /* the first change that made no sense */
};

static void addition_free(void *data)
{
	struct addition *addition = data;

	cJSON_Delete(addition->holder);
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

	*edit = (struct yml_edit){ doc, g_hash_table_new_full(NULL, NULL, NULL, changes_free),
				   g_hash_table_new(NULL, NULL), NULL };
	return edit;
}

void yml_edit_free(struct yml_edit *edit)
{
	g_hash_table_unref(edit->changes);
	g_hash_table_unref(edit->rewritten);
	g_clear_error(&edit->fault);
	g_free(edit);
}

static struct changes *changes_to(struct yml_edit *edit, const struct yml_node *collection)
{
	struct changes *changes = g_hash_table_lookup(edit->changes, collection);

	if (!changes) {
		changes = g_new(struct changes, 1);
		*changes = (struct changes){ collection, g_hash_table_new(NULL, NULL),
					     g_hash_table_new_full(NULL, NULL, NULL,
								   (GDestroyNotify)cJSON_Delete),
					     g_ptr_array_new_with_free_func(addition_free) };
		g_hash_table_insert(edit->changes, (void *)collection, changes);
	}
	return changes;
}

static void add(struct changes *changes, size_t index, cJSON *holder)
{
	struct addition *addition = g_new(struct addition, 1);

	*addition = (struct addition){ MIN(index, yml_count(changes->collection)), holder };
	g_ptr_array_add(changes->added, addition);
}

static const struct yml_node *own_value(const struct yml_node *mapping, const char *key)
{
	const struct yml_node *value = yml_get(mapping, key);

	return value && yml_at(mapping, value->index) == value ? value : NULL;
}

/* The holder of a key that an earlier change added. */
static cJSON *holder_of(const struct changes *changes, const char *key)
{
	for_each_ptr(struct addition, addition, changes->added)
		if (!g_strcmp0(addition->holder->child->string, key))
			return addition->holder;
	return NULL;
}

/* The value that an earlier change gave the key. */
static cJSON *value_given(const struct changes *changes, const char *key)
{
	const struct yml_node *member = own_value(changes->collection, key);
	const cJSON *holder = holder_of(changes, key);

	return member   ? g_hash_table_lookup(changes->values, member)
	       : holder ? holder->child
			: NULL;
}

static void reject(struct yml_edit *edit, const char *key, const char *reason, cJSON *value)
{
	if (!edit->fault)
		error_refuse(&edit->fault, "cannot write '%s': %s", key, reason);
	cJSON_Delete(value);
}

static bool takes_keys(const struct yml_edit *edit, const struct yml_node *node)
{
	return node ? node->kind == YML_MAPPING || yml_is_null(node) : !edit->doc->root;
}

void yml_edit_set(struct yml_edit *edit, const struct yml_node *mapping, const char *key,
		  cJSON *value)
{
	if (!takes_keys(edit, mapping)) {
		reject(edit, key, "what should hold it is not a mapping", value);
		return;
	}
	struct changes *changes = changes_to(edit, mapping);
	const struct yml_node *member = own_value(mapping, key);
	cJSON *holder = holder_of(changes, key);

	if (member) {
		g_hash_table_insert(changes->values, (void *)member, value);
	} else if (holder) {
		cJSON_ReplaceItemInObjectCaseSensitive(holder, key, value);
	} else {
		holder = cJSON_CreateObject();
		cJSON_AddItemToObject(holder, key, value);
		add(changes, G_MAXSIZE, holder);
	}
}

void yml_edit_insert(struct yml_edit *edit, const struct yml_node *mapping, const char *key,
		     size_t index, cJSON *value, struct slice comment)
{
	const struct yml_node *list = yml_get(mapping, key);

	yml_attach_comment(value, comment);
	if (!takes_keys(edit, mapping)) {
		reject(edit, key, "what should hold it is not a mapping", value);
	} else if (!yml_is(list, YML_SEQUENCE) && !yml_is_null(list)) {
		reject(edit, key, "it is not a list", value);
	} else if (yml_count(list) && list->parent != mapping) {
		reject(edit, key, "the list belongs to an anchor elsewhere", value);
	} else if (yml_count(list)) {
		cJSON *holder = cJSON_CreateArray();
		cJSON_AddItemToArray(holder, value);
		add(changes_to(edit, list), index, holder);
	} else {
		if (!cJSON_IsArray(value_given(changes_to(edit, mapping), key)))
			yml_edit_set(edit, mapping, key, cJSON_CreateArray());
		cJSON_AddItemToArray(value_given(changes_to(edit, mapping), key), value);
	}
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
		const struct yml_node *key = yml_key_at(node, i);
		append_member(json, yml_is(key, YML_SCALAR) ? key->value : NULL,
			      given            ? cJSON_Duplicate(given, true)
			      : node->alias_of ? yml_to_json(member)
					       : changed_value(edit, member));
	}
	return json;
}

static bool is_removed(const struct changes *changes, size_t index)
{
	return g_hash_table_contains(changes->removed, yml_at(changes->collection, index));
}

/* The blank lines that parted the first survivor from those removed above it go with them. */
static void close_leading_gap(struct splice *splice, const struct changes *changes)
{
	const struct yml_node *collection = changes->collection;
	size_t first = 0;

	while (first < collection->count && is_removed(changes, first))
		first++;
	if (!first || first == collection->count)
		return;
	for_each_ptr(struct addition, addition, changes->added)
		if (addition->index && addition->index <= first)
			return;
	size_t lead = yml_lines_of(yml_at(collection, first)).lead, end = lead;
	while (collection->doc->text.ptr[end] == '\n')
		end++;
	splice_replace(splice, lead, end, slice_of(""));
}

static void splice_changes(struct splice *splice, const struct changes *changes)
{
	const struct yml_node *collection = changes->collection;

	for_each_ptr(struct addition, addition, changes->added)
		yml_splice_members(splice, collection, addition->index, addition->holder);
	for (size_t i = 0; i < collection->count; i++) {
		const struct yml_node *member = yml_at(collection, i);
		const cJSON *value = g_hash_table_lookup(changes->values, member);
		if (is_removed(changes, i)) {
			struct yml_lines lines = yml_lines_of(member);
			splice_replace(splice, i ? lines.lead : lines.line, lines.end,
				       slice_of(""));
		} else if (value) {
			yml_splice_value(splice, member, value);
		}
	}
	close_leading_gap(splice, changes);
}

/* The node to write afresh, if the changes cannot be made line by line; else NULL. */
static const struct yml_node *needs_rewriting(const struct changes *changes)
{
	const struct yml_node *node = changes->collection;
	const struct addition *addition = changes->added->len ? changes->added->pdata[0] : NULL;

	if (yml_is_block(node) && (addition || g_hash_table_size(changes->removed) < node->count)) {
		bool displaces_first = is_removed(changes, 0) || (addition && !addition->index);
		if (!displaces_first || !yml_lines_of(yml_at(node, 0)).shares_line)
			return NULL;
	}
	while (node->parent && !yml_is_block(node->parent))
		node = node->parent;
	return node;
}

/* Whether its bytes are removed or replaced by a change to something that holds it. */
static bool is_swept_away(const struct yml_edit *edit, const struct yml_node *node)
{
	for (; node->parent; node = node->parent) {
		const struct changes *changes = g_hash_table_lookup(edit->changes, node->parent);
		if (g_hash_table_contains(edit->rewritten, node->parent) ||
		    (changes && (is_removed(changes, node->index) ||
				 g_hash_table_contains(changes->values, node))))
			return true;
	}
	return false;
}

static void expand_orphaned_aliases(const struct yml_edit *edit, GList *all, struct splice *splice)
{
	g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);

	for (; all; all = all->next)
		for (const struct yml_node *node = ((struct changes *)all->data)->collection; node;
		     node = node->parent)
			g_hash_table_add(changed, (void *)node);
	for_each_ptr(struct yml_node, link, edit->doc->links) {
		const struct yml_node *target = link->alias_of;
		if (target && !g_hash_table_contains(changed, link) && !is_swept_away(edit, link) &&
		    (g_hash_table_contains(changed, target) || is_swept_away(edit, target))) {
			g_autoptr(cJSON) value = yml_to_json(link);
			yml_splice_value(splice, link, value);
		}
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

	return a->height - b->height;
}

static void splice_all(struct yml_edit *edit, struct splice *splice)
{
	g_autoptr(GList) all = g_list_sort(g_hash_table_get_values(edit->changes), innermost_first);
	GHashTableIter each;

	for (GList *link = all; link; link = link->next) {
		g_ptr_array_sort(((struct changes *)link->data)->added, by_index);
		const struct yml_node *whole = needs_rewriting(link->data);
		if (whole)
			g_hash_table_add(edit->rewritten, (void *)whole);
	}
	for (GList *link = all; link; link = link->next) {
		const struct yml_node *node = ((struct changes *)link->data)->collection;
		if (!g_hash_table_contains(edit->rewritten, node) && !is_swept_away(edit, node))
			splice_changes(splice, link->data);
	}
	g_hash_table_iter_init(&each, edit->rewritten);
	for (void *whole; g_hash_table_iter_next(&each, &whole, NULL);) {
		if (is_swept_away(edit, whole))
			continue;
		g_autoptr(cJSON) value = changed_value(edit, whole);
		yml_splice_value(splice, whole, value);
	}
	expand_orphaned_aliases(edit, all, splice);
}

/* Without a final newline, other readers would find none in a block scalar that ends the file. */
static struct text_form form_for(const struct yml_doc *result, struct text_form form)
{
	const struct yml_node *last = yml_last_leaf(result->root);

	if (yml_is(last, YML_SCALAR) && last->style == YML_BLOCK &&
	    g_str_has_suffix(last->value, "\n"))
		form.unterminated = false;
	return form;
}

static struct yml_doc *apply(const struct yml_edit *edit, struct splice *splice, GError **err)
{
	g_autoptr(GBytes) plain = splice_apply(splice);
	g_autoptr(YmlDoc) result = yml_parse(plain, err);
	g_autoptr(cJSON) meant = changed_value(edit, edit->doc->root);

	if (result && yml_reads_as(result->root, meant))
		return g_steal_pointer(&result);
	if (result)
		error_refuse(err, "other values would change");
	g_prefix_error(err, "the change would break the file: ");
	return NULL;
}

/* A block scalar that comes to stand above a line of spaces takes them for its own. */
static void empty_blank_lines(const struct yml_edit *edit, struct splice *splice)
{
	GHashTableIter each;

	g_hash_table_iter_init(&each, edit->changes);
	for (void *node; g_hash_table_iter_next(&each, &node, NULL);)
		if (yml_is_block(node))
			yml_splice_blank_lines(splice, node);
}

GBytes *yml_edit_finish(struct yml_edit *edit, GError **err)
{
	const struct yml_doc *doc = edit->doc;
	g_autoptr(Splice) splice = splice_new(doc->text);

	if (edit->fault) {
		g_propagate_error(err, g_error_copy(edit->fault));
		return NULL;
	}
	if (!g_hash_table_size(edit->changes))
		return text_restore(doc->text, doc->form);
	if (doc->root) {
		splice_all(edit, splice);
	} else {
		g_autoptr(cJSON) value = changed_value(edit, NULL);
		yml_splice_document(splice, doc, value);
	}
	g_autoptr(YmlDoc) result = apply(edit, splice, NULL);
	if (!result) {
		empty_blank_lines(edit, splice);
		result = apply(edit, splice, err);
	}
	return result ? text_restore(result->text, form_for(result, doc->form)) : NULL;
}
