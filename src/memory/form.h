/* An entry's fields as a person or a program gives them, and the form that they are stored in. */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "memory/schema.h"

/* JSON or YAML. */
cJSON *form_parse_value(struct slice typed, GError **err);
/* The same, if it is one mapping or a list of just that. */
cJSON *form_parse(GBytes *text, GError **err);

/* The field that a path of keys leads to, passing over the indexes of lists; or NULL. */
const struct field *form_field(const struct field *fields, const char *const *keys);
/* What a user typed for a field, which may be NULL. It stays text unless the field is no text. */
cJSON *form_value(const struct field *field, const char *typed);

/* By key, or in a list by an index that counts from 1; NULL if there is none. */
cJSON *form_member(const cJSON *collection, const char *key);
/*
 * Puts `value`, which it takes over, at a path of such keys. A NULL `value` removes what is there.
 */
bool form_put(cJSON *object, const char *const *keys, cJSON *value, GError **err);

/* Puts known keys first, in their usual order, and spells enum values plainly. */
void form_tidy(cJSON *object, const struct field *fields);

/* YAML for a person to fill in: what `given` has, then a blank for each other field. */
char *form_template(const struct field *fields, const cJSON *given);
/* Removes the blanks that were left. */
void form_prune(cJSON *value);
