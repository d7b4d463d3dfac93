#include "base/json.h"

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
