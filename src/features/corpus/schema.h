/* The fields that the parts of a corpus must have, whichever program wrote it. */
#pragma once

#include "base/json.h"
#include "features/corpus/family.h"

enum corpus_type {
	CORPUS_TEXT,
	CORPUS_NAME,
	CORPUS_TIME,
	CORPUS_COUNT,
	CORPUS_OBJECT,
	CORPUS_TEXTS
};

struct corpus_field {
	const char *key;
	enum corpus_type type;
	bool optional;
	const char *const *choices; /* NULL if any value will do */
};

/* Each ends with { 0 }. */
extern const struct corpus_field metadata_fields[], family_fields[], provenance_fields[];
extern const struct corpus_field *const data_fields[FAMILY_COUNT];

/* What is wrong with that field of `object`, as in "is missing"; NULL if nothing is. */
char *corpus_field_fault(const struct corpus_field *field, const cJSON *object);
