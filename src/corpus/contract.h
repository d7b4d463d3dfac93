/* The fields that the parts of a corpus must have, whichever program wrote it. */
#pragma once

#include "base/json.h"
#include "corpus/family.h"

enum contract_type {
	CONTRACT_TEXT,
	CONTRACT_NAME,
	CONTRACT_TIME,
	CONTRACT_COUNT,
	CONTRACT_OBJECT,
	CONTRACT_TEXTS
};

struct contract_field {
	const char *key;
	enum contract_type type;
	bool optional;
	const char *const *choices; /* NULL if any value will do */
};

/* Each ends with { 0 }. */
extern const struct contract_field metadata_fields[], family_fields[], provenance_fields[];
extern const struct contract_field *const data_fields[FAMILY_COUNT];

/* What is wrong with that field of `object`, as in "is missing"; NULL if nothing is. */
char *contract_breach(const struct contract_field *field, const cJSON *object);
