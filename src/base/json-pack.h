/* A form of JSON values for the cache. It is quick to read, and keeps raw numbers as they are. */
#pragma once

#include "base/json.h"

/* Each key and each string stands in it byte for byte, so it can be searched as it is. */
void json_pack(GString *out, const cJSON *value);
/* Takes one value off `rest`, which json_pack() wrote. */
cJSON *json_unpack(struct slice *rest);

/* A string with a NUL after it. The second lends it. */
void pack_string(GString *out, const char *text);
const char *unpack_string(struct slice *rest);
