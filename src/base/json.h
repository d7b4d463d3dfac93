/* cJSON, with automatic cleanup. Its trees also describe the YAML that we emit. */
#pragma once

#include <cJSON.h>

#include "base/slice.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* The string under `key`; NULL if there is none, or if `object` is NULL. */
static inline const char *json_string(const cJSON *object, const char *key)
{
	return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static inline void json_add_slice(cJSON *object, const char *key, struct slice text)
{
	g_autofree char *string = slice_dup(text);

	cJSON_AddStringToObject(object, key, string);
}
