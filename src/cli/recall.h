/* What `show` and `log` share: recalling the entries of a project. */
#pragma once

#include "cli/cli.h"
#include "history/recall.h"

/*
 * Adds the history of each of the artifact's files to `histories`, and warns of what is broken.
 * Experiments have a file for each objective; `objective` picks one, unless it is NULL.
 */
bool histories_load(struct project *project, const struct kind *kind, const char *objective,
		    long depth, GPtrArray *histories, GError **err);
GPtrArray *histories_new(void);
/* Says so if any is cut short, and returns whether it is. */
bool histories_warn_if_cut(const GPtrArray *histories);
/* The objective that a file of experiments belongs to; NULL for any other history. */
char *history_objective(const struct history *history);

/* { artifact, tier, id?, objective?, entry } */
cJSON *past_entry_to_json(const struct history *history, const struct past_entry *entry);
