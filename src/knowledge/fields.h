/* Building the fields of a record or a header, many of which are optional. */
#pragma once

#include "base/json.h"

/* Adds nothing for NULL. */
static inline void fields_add_text(cJSON *fields, const char *key, const char *text)
{
	if (text)
		cJSON_AddStringToObject(fields, key, text);
}

/* Adds what `from` has under `key`, unless `fields` has that key already. */
static inline void fields_copy(cJSON *fields, const cJSON *from, const char *key)
{
	const cJSON *value = json_member(from, key);

	if (value && !cJSON_HasObjectItem(fields, key))
		cJSON_AddItemToObject(fields, key, cJSON_Duplicate(value, true));
}
