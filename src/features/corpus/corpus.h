/* A corpus: what the runtimes' stores hold, as one JSON file, handled a record at a time. */
#pragma once

#include <stdio.h>

#include "base/finding.h"
#include "features/corpus/store.h"

struct extraction {
	const GPtrArray *stores;
	char *const *folders; /* of projects to read even if no session ran in them; may be NULL */
	bool signals_only;    /* leave out the turns that give no signal */
	size_t masked;        /* set to the number of secrets */
};

/* Where a corpus is kept unless the user says otherwise. */
char *corpus_default_path(void);

/* Refuses stores of which none exists. */
bool corpus_has_runtime(const GPtrArray *stores, GError **err);

/* Returns the corpus's metadata. Whether `out` took it all is for the caller to ask. */
cJSON *corpus_extract(struct extraction *extraction, FILE *out);

/*
 * Returns the report that `corpus check --json` prints, and adds the first few faults of each level
 * to `findings`, which call the file `name`. NULL only if it cannot be read.
 */
cJSON *corpus_verify(FILE *stream, const char *name, GPtrArray *findings, GError **err);

struct corpus_visitor {
	/* Each top-level member. An array of records comes empty, before its items. */
	void (*member)(const char *key, const cJSON *value, struct position where, void *data);
	void (*record)(const cJSON *record, struct position where, void *data);
	void *data;
};

/* What is not one JSON object is refused, with a position. A failed read is fatal. */
bool corpus_parse(FILE *stream, const struct corpus_visitor *visitor, GError **err);
