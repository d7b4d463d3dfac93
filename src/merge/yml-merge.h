/*
 * Merges YAML member by member. Values decide, not their spelling; and a member that only one
 * side changed is copied from that side, comments and all.
 */
#pragma once

#include "merge/merge.h"
#include "merge/yml-members.h"

/* A top-level list whose members the caller has matched and ordered. */
struct matched_list {
	const char *key;
	GPtrArray *members;
};

/* Our root and theirs are blocks of one kind. `lists` ends with a NULL key. Gives plain text. */
GBytes *yml_merge(const struct yml_doc *const doc[SIDES], const struct matched_list *lists,
		  const struct merge_request *request, unsigned *conflicts);
