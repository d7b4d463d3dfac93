/*
 * Changes to a YAML document, in its own style, that leave every other byte alone.
 *
 * All changes name nodes and indexes of the original, so their order does not matter. A flow
 * collection that changes is written out as a block, and an alias whose anchor changes or goes
 * is replaced by the value that it had. The members of an alias are its anchor's: to change one
 * for the alias alone, set it on the alias itself.
 */
#pragma once

#include "format/yaml/splice.h"

typedef struct yml_edit YmlEdit;

/* Borrows `doc`. */
struct yml_edit *yml_edit_new(const struct yml_doc *doc);
void yml_edit_free(struct yml_edit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YmlEdit, yml_edit_free)

/* These take over `value`. A NULL `mapping` is the root of an empty document. */
void yml_edit_set(struct yml_edit *edit, const struct yml_node *mapping, const char *key,
		  cJSON *value);
/* Into the list under `key`, which need not exist, before `index`. `comment` is whole lines. */
void yml_edit_insert(struct yml_edit *edit, const struct yml_node *mapping, const char *key,
		     size_t index, cJSON *value, struct slice comment);
/* An item or the value of a pair, with the comments that head it unless it is the first. */
void yml_edit_remove(struct yml_edit *edit, const struct yml_node *member);

/* The file as it is to be saved. It has been parsed again, and holds just the values meant. */
GBytes *yml_edit_finish(struct yml_edit *edit, GError **err);
