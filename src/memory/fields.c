#include "memory/fields.h"

#include "base/queues.h"

char *field_text(const cJSON *value)
{
	/* cJSON prints a number twice, and reads it back in between. */
	if (cJSON_IsNumber(value) && value->valuedouble == value->valueint)
		return g_strdup_printf("%d", value->valueint);
	return cJSON_IsString(value) ? g_strdup(value->valuestring) : cJSON_PrintUnformatted(value);
}

static guint64 hash_of(const cJSON *value)
{
	guint64 hash = cJSON_IsObject(value) + 2 * cJSON_IsArray(value);

	if (!value || cJSON_IsNull(value))
		return 0;
	if (!hash) {
		g_autofree char *text = field_text(value);
		for (struct slice rest = slice_of(text), word; slice_next_word(&rest, &word);)
			hash = hash_combine(hash, slice_hash(word));
		return hash;
	}
	for_each_json(member, value)
		if (cJSON_IsArray(value))
			hash = hash_combine(hash, hash_of(member));
		else if (!cJSON_IsNull(member))
			hash += hash_combine(slice_hash(slice_of(member->string)), hash_of(member));
	return hash;
}

bool fields_equal(const cJSON *a, const cJSON *b)
{
	return hash_of(a) == hash_of(b);
}

static void change_free(void *data)
{
	struct field_change *change = data;

	g_free(change->name);
	cJSON_Delete(change->before);
	cJSON_Delete(change->after);
	g_free(change);
}

static void add_change(GPtrArray *changes, const char *name, const cJSON *before,
		       const cJSON *after)
{
	struct field_change change = { g_strdup(name), cJSON_Duplicate(before, true),
				       cJSON_Duplicate(after, true) };

	g_ptr_array_add(changes, g_memdup2(&change, sizeof(change)));
}

static void compare(GPtrArray *changes, const char *name, const cJSON *before, const cJSON *after);

static void compare_member(GPtrArray *changes, const char *name, const cJSON *before,
			   const cJSON *after)
{
	g_autofree char *inner =
		g_strconcat(name, *name ? "." : "", (after ? after : before)->string, NULL);

	compare(changes, inner, before, after);
}

static void compare_objects(GPtrArray *changes, const char *name, const cJSON *before,
			    const cJSON *after)
{
	g_autoptr(GHashTable) unmet = g_hash_table_new(g_str_hash, g_str_equal);

	for_each_json(member, before)
		g_hash_table_insert(unmet, member->string, member);
	for_each_json(member, after) {
		compare_member(changes, name, g_hash_table_lookup(unmet, member->string), member);
		g_hash_table_remove(unmet, member->string);
	}
	for_each_json(member, before)
		if (g_hash_table_remove(unmet, member->string))
			compare_member(changes, name, member, NULL);
}

struct placed {
	const cJSON *item;
	size_t place;
};

/* The items of `list` that `other` has no match for. */
static GArray *unmatched(const cJSON *list, const cJSON *other)
{
	g_autoptr(GHashTable) matches = queues_new();
	GArray *left = g_array_new(FALSE, FALSE, sizeof(struct placed));
	struct placed placed = { NULL, 0 };

	cJSON_ArrayForEach(placed.item, other)
		queues_add(matches, hash_of(placed.item), placed.item);
	cJSON_ArrayForEach(placed.item, list) {
		placed.place++;
		if (!queues_take(matches, hash_of(placed.item)))
			g_array_append_val(left, placed);
	}
	return left;
}

static void compare_lists(GPtrArray *changes, const char *name, const cJSON *before,
			  const cJSON *after)
{
	g_autoptr(GArray) gone = unmatched(before, after);
	g_autoptr(GArray) come = unmatched(after, before);
	/* As many came as went, so each is taken for an edit of the other. */
	bool edits = gone->len == come->len;

	if (edits && !gone->len)
		add_change(changes, name, before, after);
	for (guint i = 0; i < gone->len; i++) {
		const struct placed *old = &g_array_index(gone, struct placed, i);
		const struct placed *new = edits ? &g_array_index(come, struct placed, i) : NULL;
		g_autofree char *inner = g_strdup_printf("%s[%zu]", name, (new ? new : old)->place);
		compare(changes, inner, old->item, new ? new->item : NULL);
	}
	for (guint i = 0; !edits && i < come->len; i++) {
		const struct placed *new = &g_array_index(come, struct placed, i);
		g_autofree char *inner = g_strdup_printf("%s[%zu]", name, new->place);
		compare(changes, inner, NULL, new->item);
	}
}

static void compare(GPtrArray *changes, const char *name, const cJSON *before, const cJSON *after)
{
	if (fields_equal(before, after))
		return;
	if (cJSON_IsObject(before) && cJSON_IsObject(after))
		compare_objects(changes, name, before, after);
	else if (cJSON_IsArray(before) && cJSON_IsArray(after))
		compare_lists(changes, name, before, after);
	else
		add_change(changes, name, before, after);
}

GPtrArray *fields_diff(const cJSON *before, const cJSON *after)
{
	GPtrArray *changes = g_ptr_array_new_with_free_func(change_free);

	compare(changes, "", before, after);
	return changes;
}
