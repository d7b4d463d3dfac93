/* What the commands that only read share: opening the project, and recalling its entries. */
#pragma once

#include "cli/cli.h"
#include "history/recall.h"

typedef struct recaller {
	struct repo *repo;
	struct snapshot *files; /* the work tree */
	struct layout *layout;
	long sought; /* if only one number matters; else NO_NUMBER */
} Recaller;

struct recaller *recaller_open(GError **err);
void recaller_free(struct recaller *recaller);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recaller, recaller_free)

/*
 * Adds the history of each of the artifact's files to `histories`, and warns of what is broken.
 * Experiments have a file for each objective; `objective` picks one, unless it is NULL.
 */
bool recaller_load(struct recaller *recaller, const struct kind *kind, const char *objective,
		   enum history_depth depth, GPtrArray *histories, GError **err);
GPtrArray *histories_new(void);
/* Says so if any is cut short, and returns whether it is. */
bool histories_warn_if_cut(const GPtrArray *histories);
/* The objective that a file of experiments belongs to; NULL for any other history. */
char *history_objective(const struct history *history);

/* { artifact, tier, id?, objective?, entry } */
cJSON *past_entry_to_json(const struct history *history, const struct past_entry *entry);
