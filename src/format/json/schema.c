#include "format/json/schema.h"

#include <math.h>

#include "base/day.h"

#define FAULT(check, ...) g_ptr_array_add((check)->faults, g_strdup_printf(__VA_ARGS__))

/* What the value should have been, or NULL if it is that. */
static char *expectation(const struct json_field *field, const cJSON *value)
{
	const char *text = cJSON_GetStringValue(value);
	double number = json_number(value);
	g_autoptr(GDateTime) time = field->type == JSON_TIME ? time_parse(text) : NULL;

	if (field->choices && !(text && g_strv_contains(field->choices, text)))
		return g_strjoinv(" | ", (char **)field->choices);
	if (field->type == JSON_STRING && !text)
		return g_strdup("a string");
	if (field->type == JSON_TIME && !time)
		return g_strdup("a time in ISO 8601");
	if (field->type == JSON_FLAG && !cJSON_IsBool(value))
		return g_strdup("true or false");
	if (field->type == JSON_COUNT &&
	    !(number >= (double)field->least && number == floor(number)))
		return g_strdup_printf("a whole number from %ld", field->least);
	if (field->type == JSON_OBJECT && !cJSON_IsObject(value))
		return g_strdup("an object");
	if ((field->type == JSON_TEXT || field->type == JSON_LINE) && is_blank_text(text))
		return g_strdup("a string that is not empty");
	if (field->type == JSON_LINE && strpbrk(text, "\r\n"))
		return g_strdup("one line");
	if (field->longest && g_utf8_strlen(text, -1) > field->longest)
		return g_strdup_printf("at most %ld characters", field->longest);
	return NULL;
}

static void check_value(const struct json_check *check, const char *name, const cJSON *value,
			const struct json_field *field)
{
	g_autofree char *expected = expectation(field, value);
	g_autofree char *prefix = g_strconcat(name, ".", NULL);

	if (expected)
		FAULT(check, "%s'%s' must be %s", field->list ? "each item of " : "", name,
		      expected);
	else if (field->fields)
		json_check(check, prefix, value, field->fields);
}

static void check_field(const struct json_check *check, const char *prefix, const cJSON *value,
			const struct json_field *field)
{
	g_autofree char *name = g_strconcat(prefix, field->key, NULL);

	if (!value || (cJSON_IsNull(value) && !check->closed)) {
		if (!field->optional)
			FAULT(check, "'%s' is missing", name);
	} else if (!field->list) {
		check_value(check, name, value, field);
	} else if (!cJSON_IsArray(value)) {
		FAULT(check, "'%s' must be a list", name);
	} else if (check->most_items && cJSON_GetArraySize(value) > check->most_items) {
		FAULT(check, "'%s' has more than %d items", name, check->most_items);
	} else {
		for_each_json(item, value)
			check_value(check, name, item, field);
	}
}

void json_check(const struct json_check *check, const char *prefix, const cJSON *object,
		const struct json_field *fields)
{
	for_each_json(member, check->closed ? object : NULL) {
		const struct json_field *field = fields;
		while (field->key && strcmp(field->key, member->string))
			field++;
		if (!field->key)
			FAULT(check, "'%s%s' is not a known key", prefix, member->string);
		else if (json_member(object, field->key) != member)
			FAULT(check, "'%s%s' is given twice", prefix, field->key);
	}
	for (; fields->key; fields++)
		check_field(check, prefix, json_member(object, fields->key), fields);
}
