#include "base/json.h"

#include "base/pattern.h"
#include "base/terminal.h"

double json_number(const cJSON *value)
{
	return cJSON_IsRaw(value) ? g_ascii_strtod(value->valuestring, NULL)
				  : cJSON_GetNumberValue(value);
}

/* A double holds 15 digits for sure, and an exponent of two. */
static bool has_long_number(struct slice text)
{
	static struct pattern digits = { .source = "\\d(?:[\\d.]{15}|[eE][-+]?\\d{3})" };

	return pattern_matches(&digits, text);
}

/* The tree has its numbers in the order of the text, so this takes them off `rest` in step. */
static void keep_long_numbers(cJSON *value, struct slice *rest)
{
	/* It skips strings. The group is unset for "01" or "1.", which only cJSON accepts. */
	static struct pattern number = {
		.source = "(?s)\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*FAIL)|"
			  "(-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?+(?:[eE][-+]?\\d++)?+)(?![.\\d])|"
			  "[-\\d][-+.\\deE]*+"
	};
	struct match match;

	for (cJSON *member = value->child; member; member = member->next)
		keep_long_numbers(member, rest);
	if (!cJSON_IsNumber(value) || !pattern_find(&number, *rest, 0, &match))
		return;
	*rest = slice_cut(*rest, match.end, rest->len);
	if (match.group[1].ptr && has_long_number(match.group[1])) {
		value->type = cJSON_Raw;
		value->valuestring = slice_dup(match.group[1]);
	}
}

cJSON *json_parse(struct slice text)
{
	const char *end = NULL;

	text = slice_trim(text);
	g_autoptr(cJSON) value = cJSON_ParseWithLengthOpts(text.ptr, text.len, &end, false);
	if (!value || end != text.ptr + text.len)
		return NULL;
	if (has_long_number(text))
		keep_long_numbers(value, &text);
	return g_steal_pointer(&value);
}

char *json_print(const cJSON *value)
{
	g_autofree char *text = cJSON_PrintUnformatted(value);
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *safe = g_string_new(NULL);
	const char *done = valid;

	/* cJSON has escaped those below the space. */
	for (const char *at = valid; *at; at = g_utf8_next_char(at))
		if ((guchar)*at >= 0x7f && terminal_obeys(g_utf8_get_char(at))) {
			g_string_append_len(safe, done, at - done);
			g_string_append_printf(safe, "\\u%04x", g_utf8_get_char(at));
			done = g_utf8_next_char(at);
		}
	return g_string_free(g_string_append(safe, done), FALSE);
}

cJSON *json_of(const char *const pairs[][2])
{
	cJSON *object = cJSON_CreateObject();

	for (; (*pairs)[0]; pairs++)
		json_add_optional(object, (*pairs)[0], (*pairs)[1]);
	return object;
}

void json_append_text(cJSON *array, const char *text)
{
	if (text)
		cJSON_AddItemToArray(array, cJSON_CreateString(text));
}

void json_add_slice(cJSON *object, const char *key, struct slice text)
{
	g_autofree char *string = slice_dup(text);

	cJSON_AddStringToObject(object, key, string);
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
	cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void json_add_nonempty(cJSON *object, const char *key, const char *text)
{
	json_add_text(object, key, text && *text ? text : NULL);
}

void json_add_optional(cJSON *object, const char *key, const char *text)
{
	if (text)
		cJSON_AddStringToObject(object, key, text);
}

void json_add_copy(cJSON *object, const char *key, const cJSON *value)
{
	if (value)
		cJSON_AddItemToObject(object, key, cJSON_Duplicate(value, true));
}

void json_add_count(cJSON *object, const char *key, size_t count)
{
	cJSON_AddNumberToObject(object, key, (double)count);
}

void json_add_number(cJSON *object, const char *key, long number)
{
	cJSON_AddItemToObject(object, key,
			      number < 0 ? cJSON_CreateNull() : cJSON_CreateNumber((double)number));
}

void json_add_strings(cJSON *object, const char *key, const GPtrArray *strings)
{
	cJSON *array = cJSON_AddArrayToObject(object, key);

	for_each_ptr(const char, string, strings)
		cJSON_AddItemToArray(array, cJSON_CreateString(string));
}

void json_put_copy(cJSON *object, const char *key, const cJSON *value)
{
	cJSON *copy = cJSON_Duplicate(value, true);

	if (json_member(object, key))
		cJSON_ReplaceItemInObjectCaseSensitive(object, key, copy);
	else
		cJSON_AddItemToObject(object, key, copy);
}

void json_put_all(cJSON *object, const cJSON *members)
{
	for_each_json(member, members)
		json_put_copy(object, member->string, member);
}
