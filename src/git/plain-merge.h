/* Merges as a forge makes them: by lines, with no driver, no attribute and no work tree. */
#pragma once

#include "git/object.h"

struct plain_merge {
	struct object_id ours, theirs;
	/* What plain_merges_make() gives. */
	bool is_related;       /* if not, the rest is empty */
	bool is_contained;     /* one is an ancestor of the other; likewise */
	struct object_id tree; /* with markers */
	GPtrArray *conflicts;  /* paths */
	GPtrArray *misplaced;  /* those among them that conflict in more than their text */
};

/* An array that owns its struct plain_merge. */
GPtrArray *plain_merges_new(void);
struct plain_merge *plain_merges_add(GPtrArray *merges, const char *ours, const char *theirs);
/* Two processes serve them all. It writes objects, and nothing else. */
bool plain_merges_make(struct repo *repo, const GPtrArray *merges, GError **err);
