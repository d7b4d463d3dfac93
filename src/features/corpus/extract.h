/* Turns the runtimes' stores into a corpus, in the memory of one message. */
#pragma once

#include <stdio.h>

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
