/* The fields of an entry, laid out for a person. */
#pragma once

#include "base/json.h"
#include "base/page.h"

/* A value of any shape, from where the line has come to, with its further lines at `indent`. */
void page_value(struct page *page, enum ink ink, size_t indent, const cJSON *value);
