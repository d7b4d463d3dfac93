/* Takes a corpus apart in the memory of one record, however its JSON is laid out. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/json.h"

struct corpus_visitor {
	/* Each top-level member. An array of records comes empty, before its items. */
	void (*member)(const char *key, const cJSON *value, struct position where, void *data);
	void (*record)(const cJSON *record, struct position where, void *data);
	void *data;
};

/* What is not one JSON object is refused, with a position. A failure to read is fatal. */
bool corpus_parse(FILE *stream, const struct corpus_visitor *visitor, GError **err);
