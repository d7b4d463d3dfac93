/* Writes a corpus one record at a time. The metadata comes last, once it is known. */
#pragma once

#include <stdio.h>

#include "features/corpus/store.h"

/* It changes when the same stores would give other records. */
#define ADAPTER_VERSION "git-agentera-corpus-1"

struct writer {
	FILE *out;
	size_t counts[FAMILY_COUNT];
	size_t masked; /* secrets */
	struct faults faults;
	struct seen *seen; /* events and files */
};

struct provenance {
	const char *key; /* what the source id is made from */
	const char *runtime;
	const struct project *project; /* NULL for what is global */
	const char *session;           /* may be NULL or empty */
	gint64 time;
};

/* A string with its secrets masked. All stored text must go through this. */
cJSON *writer_mask(struct writer *writer, struct slice text);

void writer_begin(struct writer *writer);
/* Takes `data`. */
void writer_add(struct writer *writer, enum family_id family, const struct provenance *from,
		cJSON *data);
/* Takes `runtimes`, an array of names. Returns the metadata that it wrote. */
cJSON *writer_end(struct writer *writer, cJSON *runtimes);
