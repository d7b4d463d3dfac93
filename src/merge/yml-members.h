/* Which members of a YAML collection are the same in the three versions. */
#pragma once

#include "format/yaml/emit.h"
#include "merge/order.h"

struct member {
	struct places places;
	const struct yml_node *in[SIDES]; /* an item, or the value of a pair; NULL where absent */
	/*
	 * If not BASE, the sides hold the entry in different forms, and this one's is wanted.
	 * The other then adds only its edits to the fields that an archive keeps.
	 */
	enum side form;
};

/* Pairs by key; items by value, then by name, fields or place. In the result's order. */
GPtrArray *members_match(const struct yml_node *const collection[SIDES]);

/* `collection` as a block in a document of its own, which `pool` takes over. NULL if empty. */
const struct yml_node *yml_stand_in(GPtrArray *pool, const cJSON *collection);
