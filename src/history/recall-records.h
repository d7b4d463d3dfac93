/* Where a record came from, and those that have gone. */
#pragma once

#include "memory/record-list.h"

/* The commit that added it, under whatever number and title. The id is empty if there is none. */
bool record_find_birth(struct project *project, const struct record *record,
		       struct object_id *birth, GError **err);

/*
 * An array of the records that commits behind HEAD have removed, as they were then, the last
 * removed first: those that had `number`, or with NO_NUMBER all that have not come back.
 */
GPtrArray *records_removed(struct project *project, const struct kind *kind, long number,
			   GError **err);
