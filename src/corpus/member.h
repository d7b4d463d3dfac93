/* Lookups in JSON that other programs wrote. Any argument may be of any type, or NULL. */
#pragma once

#include "base/json.h"

static inline const cJSON *member(const cJSON *object, const char *key)
{
	return cJSON_GetObjectItemCaseSensitive(object, key);
}

static inline bool member_is(const cJSON *object, const char *key, const char *value)
{
	return !g_strcmp0(json_string(object, key), value);
}
