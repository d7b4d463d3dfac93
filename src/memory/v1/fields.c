#include "memory/v1/fields.h"

#include "base/pattern.h"
#include "format/markdown/table.h"
#include "memory/schema.h"

#define BULLET "(?:[-*+]|\xe2\x96\xb8)[ \\t]+"

char *v1_key(struct slice label)
{
	GString *key = g_string_new(NULL);
	bool gap = false;

	for (const char *at = label.ptr; at < label.ptr + label.len; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);
		if (g_unichar_isalnum(character)) {
			g_string_append(key, gap && key->len ? "_" : "");
			g_string_append_unichar(key, g_unichar_tolower(character));
		}
		gap = !g_unichar_isalnum(character);
	}
	if (!key->len)
		string_add(key, label);
	return g_string_free(key, FALSE);
}

cJSON *v1_prose(struct slice text)
{
	static struct pattern own_line = {
		.source = "^\\s*(?:" BULLET "|\\d+[.)] |[|>]|#+ |<!--|\\*\\*[^*]+\\*\\*:|$)"
	};
	static struct pattern closed_line = { .source = "^\\s*(?:\\||#+ |$)" };
	g_autoptr(GString) out = g_string_new(NULL);
	struct slice fence = { 0 };
	bool joinable = false;

	text = slice_trim(text);
	for (struct slice line; slice_next_line(&text, &line);) {
		bool code = md_is_fenced(line, &fence);
		bool joins = joinable && !code && !pattern_matches(&own_line, line);
		struct slice words = slice_trim(line);
		g_string_append(out, joins ? " " : out->len ? "\n" : "");
		if (words.len)
			string_add(out,
				   joins ? words
					 : slice_cut(line, 0,
						     (size_t)(words.ptr - line.ptr) + words.len));
		joinable = !code && !pattern_matches(&closed_line, line) &&
			   !slice_ends_with(words, "-->");
	}
	return cJSON_CreateString(out->str);
}

/* Members such as KEY_2. Counting them spares a search for each number that is in use. */
static unsigned count_repeats(const cJSON *object, const char *key)
{
	size_t len = strlen(key);
	unsigned count = 0;

	for (const cJSON *member = object->child; member; member = member->next)
		count += !strncmp(member->string, key, len) && member->string[len] == '_' &&
			 g_ascii_isdigit(member->string[len + 1]);
	return count;
}

void v1_put(cJSON *object, const char *key, cJSON *value)
{
	g_autofree char *unused = g_strdup(key);

	for (unsigned count = 2 + count_repeats(object, key); json_member(object, unused);
	     count++) {
		g_free(unused);
		unused = g_strdup_printf("%s_%u", key, count);
	}
	cJSON_AddItemToObject(object, unused, value);
}

void v1_put_prose(cJSON *object, const char *key, struct slice text)
{
	if (slice_trim(text).len)
		v1_put(object, key, v1_prose(text));
}

void v1_put_section(cJSON *object, const struct section *section)
{
	g_autofree char *key = v1_key(section->heading);

	v1_put(object, key, v1_prose(section->whole));
}

static void put_field(cJSON *object, struct slice label, const char *start, const char *end)
{
	static struct pattern rule = { .source = "\\n(?:---+|\\*\\*\\*+)\\s*\\z" };
	struct slice value = { start, (size_t)(end - start) };
	g_autofree char *key = v1_key(label);
	struct match match;

	if (pattern_find(&rule, value, 0, &match))
		value.len = match.start;
	if (label.len)
		v1_put(object, key, v1_prose(value));
	else
		v1_put_prose(object, "notes", value);
}

void v1_put_fields(cJSON *object, struct slice text, bool bulleted)
{
	static struct pattern opening = {
		.source = "^ {0,3}(" BULLET
			  ")?\\*\\*([^*\\n]{1,80}?)(?::\\*\\*|\\*\\*:|\\*\\*(?= \\([^\\n]*\\):))"
	};
	struct slice label = slice_of("");
	const char *start = text.ptr;
	struct slice fence = { 0 };
	struct match match;

	for (struct slice line; slice_next_line(&text, &line);) {
		if (md_is_fenced(line, &fence) || !pattern_find(&opening, line, 0, &match) ||
		    (match.group[1].ptr && !bulleted))
			continue;
		put_field(object, label, start, line.ptr);
		label = match.group[2];
		start = line.ptr + match.end;
	}
	put_field(object, label, start, text.ptr);
}

static void add_item(cJSON *items, const char *start, const char *end)
{
	struct slice text = slice_trim((struct slice){ start, (size_t)(end - start) });

	if (text.len)
		cJSON_AddItemToArray(items, v1_prose(text));
}

cJSON *v1_items(struct slice text)
{
	static struct pattern bullet = { .source = "^ ?(?:" BULLET "|\\d+[.)] +)" };
	cJSON *items = cJSON_CreateArray();
	const char *start = text.ptr;
	struct slice fence = { 0 };
	bool after_blank = false;

	for (struct slice line; slice_next_line(&text, &line);
	     after_blank = !slice_trim(line).len) {
		struct match match = { 0 };
		if (md_is_fenced(line, &fence) || !(pattern_find(&bullet, line, 0, &match) ||
						    (after_blank && !g_ascii_isspace(*line.ptr))))
			continue;
		add_item(items, start, line.ptr);
		start = line.ptr + match.end;
	}
	add_item(items, start, text.ptr);
	return items;
}

static cJSON *read_row(struct slice row, struct slice header)
{
	cJSON *object = cJSON_CreateObject();

	for (struct slice cell, label; table_next_cell(&row, &cell);) {
		g_autofree char *key = v1_key(table_next_cell(&header, &label) ? slice_trim(label)
									       : slice_of("notes"));
		v1_put_prose(object, key, cell);
	}
	return object;
}

cJSON *v1_table(struct slice text, GString *rest)
{
	struct slice header = { 0 };
	cJSON *rows = cJSON_CreateArray();

	for (struct slice line; slice_next_line(&text, &line);) {
		struct slice row = slice_trim(line);
		if (!slice_starts_with(row, "|"))
			string_add(rest, line);
		else if (!header.ptr)
			header = row;
		else if (!table_is_rule(row))
			cJSON_AddItemToArray(rows, read_row(row, header));
	}
	return rows;
}

void v1_reshape(cJSON *object, const char *key, const char *name, v1_shape_fn *shape)
{
	cJSON *field = json_member(object, key);

	if (!cJSON_IsString(field))
		return;
	cJSON *shaped = shape ? shape(slice_of(field->valuestring)) : NULL;
	if (!shaped)
		shaped = cJSON_CreateString(field->valuestring);
	g_free(shaped->string);
	shaped->string = g_strdup(name && !json_member(object, name) ? name : key);
	cJSON_ReplaceItemViaPointer(object, field, shaped);
}

void v1_reduce_to_word(cJSON *object, const char *key, const char *const *values)
{
	static struct pattern opening = {
		.source = "(?i)^[^a-z]*(in[-_ ]progress|[a-z]+)[*`]*+(?![-/\\w])\\.?\\s*(\\S)?"
	};
	cJSON *field = json_member(object, key);
	struct match match;

	if (!cJSON_IsString(field) ||
	    !pattern_find(&opening, slice_of(field->valuestring), 0, &match))
		return;
	g_autofree char *word = slice_dup(match.group[1]);
	g_autofree char *note = g_strconcat(key, "_note", NULL);
	while (*values && !schema_word_is(word, *values))
		values++;
	if (!*values)
		return;
	if (match.group[2].ptr)
		v1_put(object, note, cJSON_CreateString(field->valuestring));
	cJSON_SetValuestring(field, *values);
}
