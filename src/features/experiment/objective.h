/* The tracked side of an experiment: a folder with objective.yaml and experiments.yaml, or
 * entities. */
#pragma once

#include "features/experiment/register.h"
#include "memory/objective.h"

typedef struct objective {
	char *path, *log_path; /* as memory/objective.h has them; NULL unless it exists */
	bool exists, closed;
	long next_entry; /* an entity counts as the number of those before it */
} Objective;

struct objective *objective_find(struct repo *repo, const struct register_ *reg, GError **err);
void objective_free(struct objective *objective);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Objective, objective_free)

/* Its folder, or the file of its entity. */
char *objective_where(const struct objective *objective);
/* The paths of the files that hold it and its experiments. */
GPtrArray *objective_files(struct repo *repo, const struct objective *objective, GError **err);

/* What a person can say about it. Either may be NULL. */
struct purpose {
	const char *description, *why;
};

/*
 * Makes the objective unless it exists, and enters row 0 as its baseline. `notes` gets the warnings
 * of the rules, since no commit follows whose hook would give them.
 */
bool objective_begin(struct repo *repo, struct objective *objective, struct register_ *reg,
		     const struct purpose *purpose, GPtrArray *notes, GError **err);
/* Enters the last row unless it is there, and closes the objective if that reached the target. */
bool objective_record(struct repo *repo, const struct objective *objective, struct register_ *reg,
		      GError **err);
/* `reg` may be empty. A NULL `final_value` is that of the last entry that was not discarded. */
bool objective_close(struct repo *repo, const struct objective *objective,
		     const struct register_ *reg, const char *reason, const char *final_value,
		     GPtrArray *notes, GError **err);
