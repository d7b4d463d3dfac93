/* Values to and from cJSON trees, and those trees as block YAML. A string stays a string. */
#pragma once

#include "base/json.h"
#include "format/yaml/tree.h"

/* Plain integers, floats, booleans and nulls keep their type; the rest are strings. */
cJSON *yml_to_json(const struct yml_node *node);
/* Whether `node` holds what emitting `value` should give, with its keys in the same order. */
bool yml_reads_as(const struct yml_node *node, const cJSON *value);

/* Has the comment lines written above `item`, whenever it is emitted as an item of a block. */
void yml_attach_comment(cJSON *item, struct slice comment);

/* Where a member's key or dash stands, and the file's habit (see yml_dash_indent()). */
struct yml_place {
	size_t column, dash_indent;
};

/* The members of an object or array that is not empty, as whole lines. */
void yml_emit_members(GString *out, const cJSON *collection, struct yml_place place);

/* What follows a member's colon, or its dash, without the last newline. */
void yml_emit_value(GString *out, const cJSON *value, bool after_dash, struct yml_place place);

/* On one line, fit for any place where a value can stand. */
void yml_emit_flow(GString *out, const cJSON *value);

/* A whole new file. */
GBytes *yml_emit_document(const cJSON *root);
