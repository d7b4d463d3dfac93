/* The members that a JSON object must have, as a table. */
#pragma once

#include "base/json.h"

enum json_type {
	JSON_TEXT,   /* a string that is not blank */
	JSON_STRING, /* any string */
	JSON_LINE,
	JSON_TIME,
	JSON_FLAG,
	JSON_COUNT,
	JSON_OBJECT,
	JSON_ANY,
};

/* Rows end with a NULL key. */
struct json_field {
	const char *key;
	enum json_type type; /* of a list, that of each item */
	bool optional, list;
	long least;   /* of a count */
	long longest; /* of a text, in characters; 0 for no limit */
	const char *const *choices;
	const struct json_field *fields; /* of an object */
};

struct json_check {
	bool closed;       /* other keys are faults, and null does not stand for absence */
	int most_items;    /* of a list; 0 for no limit */
	GPtrArray *faults; /* gains a message for each, and must free them */
};

/* `prefix` is "" or the keys that lead to `object`, as in "data.". */
void json_check(const struct json_check *check, const char *prefix, const cJSON *object,
		const struct json_field *fields);
