/*
 * What agents have noticed and no person has yet reviewed. Git ignores it, and each write is a
 * file of its own with one line of JSON. Files of many lines, as agent-config writes, are read too.
 */
#pragma once

#include "features/evidence/card.h"

#define INTAKE_FOLDER EVIDENCE_FOLDER "/intake"
#define EPHEMERAL_FOLDER EVIDENCE_FOLDER "/ephemeral"

struct intake_item {
	cJSON *record;
	const char *id;
	enum card_class class;
	char *file;
	bool alone; /* in its file */
};

bool intake_is_path(const char *path);

/* The pending items, oldest first. `torn`, unless NULL, gets the count of lines that are none. */
GPtrArray *intake_load(struct snapshot *files, size_t *torn, GError **err);
/* NULL if none has that id. */
const struct intake_item *intake_find(const GPtrArray *items, const char *id);

/* `fields` under a new id and the time. */
cJSON *intake_record(const cJSON *fields);
/* The pending item that says the same as `record`, whoever said it; or NULL. */
const struct intake_item *intake_duplicate(const GPtrArray *items, const cJSON *record);
bool intake_put(struct transaction *transaction, const cJSON *record, GError **err);

/* Takes it off the queue, as `promoted_to` that card or, for NULL, as rejected. */
bool intake_close(struct transaction *transaction, const struct intake_item *item,
		  const char *promoted_to, GError **err);

/* Moves a file among the rejected, which git ignores too, since no commit may hold its text. */
bool intake_set_aside(struct transaction *transaction, const char *path, GError **err);
