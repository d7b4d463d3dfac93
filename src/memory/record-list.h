/* Records as a reader wants them: with their titles, and their status. */
#pragma once

#include "base/json.h"
#include "memory/project.h"

typedef struct record {
	const struct kind *kind;
	long number;
	char *path, *name;           /* "ADR-12" */
	char *title, *status, *date; /* the last two may be empty */
	GBytes *text;
} Record;

/* `path` has the name of a record. */
struct record *record_new(const struct kind *kind, const char *path, GBytes *text);
void record_free(struct record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)

struct record *record_read(struct project *project, const struct entry *entry, GError **err);
/* An array of the `most` newest, the newest first. Templates are left out. `total` may be NULL. */
GPtrArray *records_read(struct project *project, const struct kind *kind, guint most, guint *total,
			GError **err);

bool record_is_template(const struct entry *entry);
/* Without its text. */
cJSON *record_to_json(const struct record *record);
