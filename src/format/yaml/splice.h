/* Single changes to the plain text of a YAML document, spelt to fit the lines round them. */
#pragma once

#include "format/splice.h"
#include "format/yaml/emit.h"

/* Respells `node` as `value`: as a block where one can stand. */
void yml_splice_value(struct splice *splice, const struct yml_node *node, const cJSON *value);

/* Puts the members of `members` into a block collection, before its member at `index`. */
void yml_splice_members(struct splice *splice, const struct yml_node *block, size_t index,
			const cJSON *members);

/* Takes the spaces out of the blank lines below each member of a block collection. */
void yml_splice_blank_lines(struct splice *splice, const struct yml_node *block);

/* Gives a document that has no root `value` for one. */
void yml_splice_document(struct splice *splice, const struct yml_doc *doc, const cJSON *value);

/* The node that the text of `node` ends with. */
const struct yml_node *yml_last_leaf(const struct yml_node *node);
