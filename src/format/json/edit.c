#include "format/json/edit.h"

#include "base/pattern.h"
#include "format/text.h"

/* A value of the original, with the text that spells it and its key. */
struct spelt {
	cJSON *value;
	struct slice text, key_text;
	cJSON *key;
	bool used;
};

struct writer {
	GString *out;
	struct slice step; /* one level of indentation */
};

/* Takes a value off `rest`, and the comma, colon or bracket after it. */
static cJSON *take_value(struct slice *rest, struct slice *text)
{
	const char *end = NULL;

	*rest = slice_trim(*rest);
	cJSON *value = cJSON_ParseWithLengthOpts(rest->ptr, rest->len, &end, false);
	*text = slice_cut(*rest, 0, end ? (size_t)(end - rest->ptr) : 0);
	*rest = slice_trim(slice_cut(*rest, text->len, rest->len));
	if (rest->len)
		*rest = slice_cut(*rest, 1, rest->len);
	return value;
}

cJSON *json_text_parse(struct slice text, GError **err)
{
	struct slice rest = text, spelling;

	if (!slice_trim(text).len) {
		error_refuse(err, "is empty, and so is not JSON");
		return NULL;
	}
	g_autoptr(cJSON) value = take_value(&rest, &spelling);
	if (value && spelling.len == slice_trim(text).len)
		return g_steal_pointer(&value);
	size_t offset = (size_t)(spelling.ptr - text.ptr) + spelling.len;
	error_at(err, text_position_at(text, offset), "not valid JSON");
	return NULL;
}

static void spelt_clear(void *data)
{
	struct spelt *spelt = data;

	cJSON_Delete(spelt->value);
	cJSON_Delete(spelt->key);
}

static GArray *members_of(const struct spelt *collection)
{
	GArray *members = g_array_new(FALSE, FALSE, sizeof(struct spelt));
	struct slice rest = collection ? collection->text : slice_of("{");

	g_array_set_clear_func(members, spelt_clear);
	rest = slice_cut(rest, 1, rest.len);
	for (const cJSON *item = collection ? collection->value->child : NULL; item;
	     item = item->next) {
		struct spelt member = { 0 };
		if (item->string)
			member.key = take_value(&rest, &member.key_text);
		member.value = take_value(&rest, &member.text);
		g_array_append_val(members, member);
	}
	return members;
}

/* A pair is known by its key, and an item by its value. */
static struct spelt *claim(GArray *members, const cJSON *item)
{
	for (guint i = 0; i < members->len; i++) {
		struct spelt *member = &g_array_index(members, struct spelt, i);
		if (member->used || g_strcmp0(cJSON_GetStringValue(member->key), item->string) ||
		    (!item->string && !cJSON_Compare(member->value, item, true)))
			continue;
		member->used = true;
		return member;
	}
	return NULL;
}

static void write_plainly(struct writer *writer, const cJSON *value)
{
	g_autofree char *text = cJSON_PrintUnformatted(value);

	g_string_append(writer->out, text);
}

static void start_line(struct writer *writer, size_t depth)
{
	g_string_append_c(writer->out, '\n');
	while (depth--)
		string_add(writer->out, writer->step);
}

static void write_key(struct writer *writer, const char *name, const struct spelt *old)
{
	g_autoptr(cJSON) key = cJSON_CreateString(name);

	if (old)
		string_add(writer->out, old->key_text);
	else
		write_plainly(writer, key);
	g_string_append(writer->out, ": ");
}

static void write_value(struct writer *writer, const cJSON *value, const struct spelt *old,
			size_t depth)
{
	if (old && cJSON_Compare(old->value, value, true)) {
		string_add(writer->out, old->text);
		return;
	}
	if (!value->child) {
		write_plainly(writer, value);
		return;
	}
	g_autoptr(GArray) members = members_of(old);
	const char *brackets = cJSON_IsArray(value) ? "[]" : "{}";
	for (const cJSON *item = value->child; item; item = item->next) {
		const struct spelt *member = claim(members, item);
		g_string_append_c(writer->out, item == value->child ? brackets[0] : ',');
		start_line(writer, depth + 1);
		if (item->string)
			write_key(writer, item->string, member);
		write_value(writer, item, member, depth + 1);
	}
	start_line(writer, depth);
	g_string_append_c(writer->out, brackets[1]);
}

GString *json_text_update(struct slice original, const cJSON *value)
{
	static struct pattern indented = { .source = "\\n([ \\t]+)\"" };
	struct writer writer = { g_string_new(NULL), slice_of("  ") };
	struct spelt root = { 0 };
	struct match found;

	if (pattern_find(&indented, original, 0, &found))
		writer.step = found.group[1];
	if (slice_trim(original).len)
		root.value = take_value(&original, &root.text);
	write_value(&writer, value, root.value ? &root : NULL, 0);
	spelt_clear(&root);
	return g_string_append_c(writer.out, '\n');
}
