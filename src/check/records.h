/* The rules of records: no two share a number, and a new link leads to one that is there. */
#pragma once

#include "memory/project.h"

/*
 * Adds to `findings`, at their configured levels. What one of `earlier`, commits that end with
 * NULL, had already is passed over. Links are looked for in `paths`, which may be NULL.
 */
bool check_records(struct project *now, const char *const *earlier, const GPtrArray *paths,
		   GPtrArray *findings, GError **err);

/* All that share a number. Those that did before their folder was declared are only warnings. */
bool check_all_records(struct project *now, GPtrArray *findings, GError **err);

/* Git's markers in a record that lacks a slug, where they may stand round two records. */
bool check_record_markers(struct snapshot *files, const char *path, GPtrArray *findings,
			  GError **err);
