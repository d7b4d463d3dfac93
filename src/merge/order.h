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
