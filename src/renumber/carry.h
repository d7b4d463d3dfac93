/* Repeats in another version the renames of records that settling has made in one. */
#pragma once

#include "memory/project.h"

struct carry {
	struct project *before, *after; /* the second is the first with edits */
	/*
	 * If given, a commit on top of `before`, which may have retitled a record or taken it to
	 * another folder; and its other parent, if it has one.
	 */
	struct project *child, *other_parent;
};

/* Where `target` has those files. */
bool records_carry(const struct carry *carry, struct project *target, GError **err);
