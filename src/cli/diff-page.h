/* The two ways to print what `diff` has found: an array of struct difference. */
#pragma once

#include "base/json.h"
#include "base/page.h"

void differences_render(const GPtrArray *differences, struct page *page);
cJSON *differences_to_json(const GPtrArray *differences);
