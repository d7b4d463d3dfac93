/* Reads one runtime's store into events. What is wrong with it is counted and never fatal. */
#pragma once

#include "features/corpus/event.h"
#include "features/corpus/runtime.h"
#include "features/corpus/seen.h"

enum fault_kind {
	FAULT_MALFORMED,  /* a torn line or row */
	FAULT_SCHEMA,     /* a file in a form that we do not know */
	FAULT_UNREADABLE, /* a file or folder */
	FAULT_LOCKED,
	FAULT_KINDS,
};

struct faults {
	size_t of_kind[FAULT_KINDS];
	size_t of_family[FAMILY_COUNT]; /* files that were not read whole */
	GPtrArray *messages;            /* of the first few of those; NULL to keep none */
	size_t untold;
};

void faults_add(struct faults *faults, enum family_id family, enum fault_kind kind, size_t count,
		const char *message);

/* An event whose key is in `seen` is a copy, and is left out. Returns the number of files. */
size_t store_read(const struct store *store, const struct listener *listener,
		  struct projects *projects, struct seen *seen, struct faults *faults);
