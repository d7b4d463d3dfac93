/* Adding an entry to a numbered YAML log, or to the entities that replace it. */
#pragma once

#include "base/json.h"
#include "edit/transaction.h"
#include "memory/entity.h"

/*
 * Numbers `fields`, dates them unless they have a date, inserts them in the file's own style
 * and compacts it. `path` is NULL for the project's one file of that kind. Returns the number,
 * or NO_NUMBER with `err` set. The entry is checked by transaction_save().
 */
long record_add(struct transaction *transaction, const struct kind *kind, const char *path,
		const cJSON *fields, GError **err);

/* The same in the entity layout. Returns the new id. */
char *record_add_entity(struct transaction *transaction, const struct kind *kind,
			const cJSON *fields, GError **err);
/* Puts a new file of that kind in the transaction, with `record` as it is. Returns its id. */
char *record_create_entity(struct transaction *transaction, enum entity_kind_id kind,
			   const cJSON *record);
/* Only ids order the tasks of a plan, so its first two letters follow those of `last`, or of "". */
char *record_create_task(struct transaction *transaction, const cJSON *record, const char *last);

/*
 * The path that objective_log_path() gives for the objective with that name, which may be NULL.
 * If that is an entity, `fields` get its id. Refuses one that is closed.
 */
char *record_place_experiment(struct transaction *transaction, const char *objective, cJSON *fields,
			      GError **err);

/* A file begun beside its v1 Markdown would use the same numbers again, and block the migration. */
bool record_may_begin(struct transaction *transaction, const char *path, GError **err);

/* `fields` as they are stored: dated, in the usual order, and with enum values spelt plainly. */
cJSON *record_complete(const struct kind *kind, const cJSON *fields);
