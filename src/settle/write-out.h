/* The end of settling: the last remerge goes to the index and the disk, and is reported. */
#pragma once

#include "git/checkout.h"
#include "settle/remerge.h"

struct conclusion {
	const struct remerge *remerge;
	struct snapshot *unsettled; /* its result before the edits */
	const char *start;          /* the commit that the operation built on */
	const char *ref_update;     /* see struct checkout */
	bool before_any_edit;       /* the work tree is still as the merge left it */
};

/* Once the remerge has found work: starts early what conclude() will wait for. */
void conclusion_prepare(const struct remerge *remerge, const char *start);

/* Stores `pack` too. */
bool conclude(const struct conclusion *conclusion, struct pack *pack, struct settlement *settlement,
	      GError **err);
