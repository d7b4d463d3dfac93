/* Values compared for what they say: quoting, wrapping and the order of keys do not count. */
#pragma once

#include "base/json.h"

/* NULL stands for a value that is absent, which is like null. */
bool fields_equal(const cJSON *a, const cJSON *b);

struct field_change {
	char *name; /* "satisfaction.state", "alternatives[2].status"; items count from 1 */
	cJSON *before, *after; /* NULL where there is none */
};

/* An array of struct field_change, for the smallest parts that differ. */
GPtrArray *fields_diff(const cJSON *before, const cJSON *after);

/* A string as it is, and anything else as JSON. */
char *field_text(const cJSON *value);
