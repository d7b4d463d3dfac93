/* The end of settling: the last result goes to the index and the disk, and is reported. */
#pragma once

#include "git/pack.h"
#include "settle/tree.h"

struct write_out {
	struct settling *settling;
	struct snapshot *index;          /* if it may differ from git's result; else NULL */
	const char *start;               /* HEAD before the operation made its commits */
	const char *old_head, *new_head; /* the second is NULL if HEAD stays */
	bool before_any_edit;            /* uncommitted work is older than the operation */
	const struct renumbering *own;   /* from the numbers of the work tree before it */
};

/* Uncommitted work stays, and stays uncommitted. It stores `pack` too. */
bool write_out(const struct write_out *job, struct pack *pack, struct settle_report *report,
	       GError **err);
