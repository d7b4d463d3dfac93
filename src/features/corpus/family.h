/* The four families of record, and what a profile can be made of without some of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum family_id {
	FAMILY_INSTRUCTIONS,
	FAMILY_HISTORY,
	FAMILY_TURNS,
	FAMILY_CONFIG,
	FAMILY_COUNT,
};

/* As in a record's `source_kind`. */
extern const char *const family_names[FAMILY_COUNT];

struct coverage {
	const char *mode;   /* "full", "partial", "minimal" or "empty" */
	int confidence_cap; /* 0 if there is none */
};

struct coverage family_coverage(const size_t counts[FAMILY_COUNT]);
