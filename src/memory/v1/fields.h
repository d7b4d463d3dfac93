/* What a section of a v1 file holds, as JSON: prose, `**Label**: value` fields, lists, tables. */
#pragma once

#include "memory/v1/outline.h"

/* "Feeds into" gives "feeds_into". */
char *v1_key(struct slice label);
/* A string of `text` with its wrapped lines joined. Lists, tables and code keep their lines. */
cJSON *v1_prose(struct slice text);

/* Takes over `value`. If the key is in use, it gets a number after it. */
void v1_put(cJSON *object, const char *key, cJSON *value);
/* The same for prose; blank text adds nothing. */
void v1_put_prose(cJSON *object, const char *key, struct slice text);
/* All of a section, under the key that its heading gives. */
void v1_put_section(cJSON *object, const struct section *section);
/* Each labelled field, and as `notes` what precedes them. `bulleted` labels open list items. */
void v1_put_fields(cJSON *object, struct slice text, bool bulleted);

/* The items of a list; a paragraph among them is an item too. */
cJSON *v1_items(struct slice text);
/* An object for each row, keyed by the header. What is no row goes to `rest`. */
cJSON *v1_table(struct slice text, GString *rest);

/* Gives the structure that a field's text spells, or NULL if it does not wholly spell one. */
typedef cJSON *v1_shape_fn(struct slice text);

/* If `object` has text under `key`, renames it and reshapes it. `name` or `shape` may be NULL. */
void v1_reshape(cJSON *object, const char *key, const char *name, v1_shape_fn *shape);
/* Reduces "■ complete (at last)" to one of `values`, keeping any more under KEY_note. */
void v1_reduce_to_word(cJSON *object, const char *key, const char *const *values);
