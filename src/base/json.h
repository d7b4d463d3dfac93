/* cJSON, with automatic cleanup. Its trees also describe the YAML that we emit. */
#pragma once

#include <cJSON.h>

#include "base/slice.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Runs over the items of an array or the members of an object; over nothing for any other value. */
#define for_each_json(item, collection)                                                            \
	for (cJSON *item = json_first(collection); item; item = item->next)

static inline cJSON *json_first(const cJSON *collection)
{
	return collection ? collection->child : NULL;
}

/* In these lookups `object` may be of any type, or NULL. They give NULL for what is not there. */
static inline cJSON *json_member(const cJSON *object, const char *key)
{
	return cJSON_GetObjectItemCaseSensitive(object, key);
}

static inline const char *json_string(const cJSON *object, const char *key)
{
	return cJSON_GetStringValue(json_member(object, key));
}

static inline bool json_member_is(const cJSON *object, const char *key, const char *value)
{
	return !g_strcmp0(json_string(object, key), value);
}

/* NAN for what is no number. One that is kept as it was spelt, as raw text, counts too. */
double json_number(const cJSON *value);

/* All of `text`, or NULL. A number that a double might round is kept as raw text. */
cJSON *json_parse(struct slice text);
/* On one line, in valid UTF-8, with each character escaped that a terminal would obey. */
char *json_print(const cJSON *value);

/* A new object of strings: JSON_OF({ "id", id }, { "path", path }). A NULL text is left out. */
#define JSON_OF(...) json_of((const char *const[][2]){ __VA_ARGS__, { 0 } })
cJSON *json_of(const char *const pairs[][2]);

/* To an array; nothing for NULL. */
void json_append_text(cJSON *array, const char *text);

void json_add_slice(cJSON *object, const char *key, struct slice text);
/* Null for NULL. */
void json_add_text(cJSON *object, const char *key, const char *text);
/* Null for NULL and for the empty text. */
void json_add_nonempty(cJSON *object, const char *key, const char *text);
/* Nothing for NULL. */
void json_add_optional(cJSON *object, const char *key, const char *text);
/* Likewise. */
void json_add_copy(cJSON *object, const char *key, const cJSON *value);
void json_add_count(cJSON *object, const char *key, size_t count);
/* Null below zero, and so for NO_NUMBER and NO_DAY. */
void json_add_number(cJSON *object, const char *key, long number);
/* An array of the strings. */
void json_add_strings(cJSON *object, const char *key, const GPtrArray *strings);

/* Adds a copy of `value`, or puts one in the place of what `object` has under `key`. */
void json_put_copy(cJSON *object, const char *key, const cJSON *value);
/* The same for each member of `members`. */
void json_put_all(cJSON *object, const cJSON *members);
