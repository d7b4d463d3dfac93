/* What merging one version of a numbered artifact into another would do, without doing it. */
#pragma once

#include "merge/merge.h"

/* An entry that the incoming version has added, and the settled one lacks. */
struct new_entry {
	const struct entry *entry;
	long number; /* after the merge; the entry's own unless it has to move */
};

/*
 * `settled` keeps its numbers, as the trunk does. `base` is the file at their merge base.
 * Gives an array of struct new_entry, which points into `incoming`, in the order of its file.
 */
GArray *forecast_new_entries(struct log *base, struct log *settled, struct log *incoming);
