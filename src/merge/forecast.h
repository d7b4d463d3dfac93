/* What merging one version of a numbered artifact into another would do, without doing it. */
#pragma once

#include "base/json.h"
#include "memory/project.h"
#include "merge/merge.h"

/* An entry that the incoming version has added, and the settled one lacks. */
struct new_entry {
	const struct entry *entry;
	long number;      /* after the merge; the entry's own unless it has to move */
	const char *path; /* from forecast_project() */
};

/*
 * `settled` keeps its numbers, as the trunk does. `base` is the file at their merge base.
 * Gives an array of struct new_entry, which points into `incoming`, in the order of its file.
 */
GArray *forecast_new_entries(struct log *base, struct log *settled, struct log *incoming);

/* The same for all the logs of a project. A file that some version cannot read is passed over. */
GArray *forecast_project(struct project *base, struct project *settled, struct project *incoming,
			 GError **err);

static inline struct move new_entry_move(const struct new_entry *new)
{
	return (struct move){ new->entry->log->kind, new->entry->number, new->number };
}

/* { artifact, from, to }. */
cJSON *move_to_json(const struct move *move);
