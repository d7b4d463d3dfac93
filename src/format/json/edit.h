/* JSON files that people keep: a change to one leaves the rest as they wrote it. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* One value and nothing after it. An error has a position. */
cJSON *json_text_parse(struct slice text, GError **err);

/*
 * `value` as a file, in the indentation of `original`, which is empty or has parsed. What the
 * two have in common keeps its spelling.
 */
GString *json_text_update(struct slice original, const cJSON *value);
