/* The order of a list that both sides have changed. */
#pragma once

#include "format/lines.h"

#define NOWHERE (-1L)

/* The first member of any struct that is to be ordered. */
struct places {
	long at[SIDES]; /* its index in each version, or NOWHERE */
	bool gives_way; /* ours, but what they added in the same place goes before it */
};

#define PLACES_NONE ((struct places){ .at = { NOWHERE, NOWHERE, NOWHERE } })

/*
 * Sorts the members into our order. What they added or moved goes after the member that it
 * follows there, and after anything that we added in the same place.
 */
void order_merge(GPtrArray *members);

/* What must agree for one member to be a rewriting of another; 0 if it cannot be. */
typedef guint64 member_kind_fn(const void *member, enum side side, void *data);
/* May make `come` that side's version of `gone`, which leaves `come` in no place. */
typedef void rewriting_fn(void *gone, void *come, enum side side, void *data);

/*
 * Finds the new members that stand where a side took an old one away. They may share no word,
 * but if the other side changed the old one too, both edits must not simply stand side by side.
 */
void order_find_rewritings(const GPtrArray *members, member_kind_fn *kind_of, rewriting_fn *take,
			   void *data);
