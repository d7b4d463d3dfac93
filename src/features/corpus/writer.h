/* Writes a corpus one record at a time. The metadata comes last, once it is known. */
#pragma once

#include <stdio.h>

#include "features/corpus/store.h"

struct writer {
	FILE *out;
	struct listener listener; /* its faults and its set of keys serve for whole files too */
	size_t counts[FAMILY_COUNT], total;
	size_t masked; /* secrets */
};

/* The source id is made from `key`. Takes `data`, whose secrets must be masked. */
void writer_add(struct writer *writer, enum family_id family, const char *key,
		const struct setting *at, cJSON *data);
/* Takes `runtimes`, an array of names. Returns the metadata that it wrote. */
cJSON *writer_end(struct writer *writer, cJSON *runtimes);

/* The records that come from whole files: instructions, memory and configuration. */
void documents_add_global(struct writer *writer, const struct store *store);
void documents_add_memory(struct writer *writer, const struct event *memory);
/* `runtime` is what its records name if no session ran there. */
void documents_add_workspace(struct writer *writer, struct workspace *workspace,
			     const char *runtime);
