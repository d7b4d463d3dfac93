/* What each artifact holds: its fields, their values and its word budgets. */
#pragma once

#include "base/slice.h"

enum field_type {
	FIELD_ANY,
	FIELD_TEXT,
	FIELD_NUMBER,
	FIELD_DATE, /* YYYY-MM-DD, with or without a time */
	FIELD_ENUM,
	FIELD_LIST,
	FIELD_MAP,
};

/* Rows stand in their usual order, and end with a NULL key. Unknown keys are always allowed. */
struct field {
	const char *key;
	enum field_type type;
	bool required;
	const char *const *values;   /* of an enum */
	const char *tolerated;       /* a further one, which agentera refuses and we do not offer */
	const struct field *fields;  /* of a map, or of each item of a list */
	const char *needed_in_state; /* it is required if the `state` beside it is this */
	bool is_percent, holds_grades;
};

struct schema {
	const struct field *top;   /* of the document, beside its entries */
	const struct field *entry; /* of a full entry */
	size_t entry_words, file_words;
	const char *parts_key; /* a list in an entry whose items have a budget each */
	size_t part_words;
};

extern const struct schema decisions_schema, progress_schema, health_schema, experiments_schema,
	plan_schema, todo_schema, changelog_schema, vision_schema, docs_schema, objective_schema,
	design_schema;

/* Whether `text` is `word`, in any letter case, with or without a glyph, with - or space for _. */
bool schema_word_is(const char *text, const char *word);
/* The index of the first of `words`, which end with NULL, that `text` is; or -1. */
int schema_word_index(const char *text, const char *const *words);

static inline bool schema_word_among(const char *text, const char *const *words)
{
	return schema_word_index(text, words) >= 0;
}
