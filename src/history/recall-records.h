/* Where a record came from. */
#pragma once

#include "memory/record-list.h"

/* The commit that added it, under whatever number and title. The id is empty if there is none. */
bool record_find_birth(struct project *project, const struct record *record,
		       struct object_id *birth, GError **err);
