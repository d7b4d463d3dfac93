/*
 * One log as it stands in a snapshot, whatever the layout: a flat file, a folder of entities, or
 * v1 Markdown that is not migrated yet. For reading only.
 */
#pragma once

#include "base/json.h"
#include "memory/project.h"

enum stored_log_form { STORED_ABSENT, STORED_FLAT, STORED_ENTITIES, STORED_V1 };

typedef struct stored_log {
	enum stored_log_form form;
	char *path; /* of the flat file, whichever form is in force */
	/* Of entities it is made up: a decision holds its satisfaction, a summary is archived. */
	struct log *log;
	GPtrArray *newest; /* the entries of `log`, newest first; list items as they stand */
	/* By index in `log`, and then those that are no entries; NULL in the other forms. */
	GPtrArray *entities;
} StoredLog;

/*
 * `path` is NULL for the project's one file of that kind. That of an objective's entity stands for
 * both the objective and its experiments. An error names the file. `faults` is
 * as for entity_list().
 */
struct stored_log *stored_log_load(struct project *project, const struct kind *kind,
				   const char *path, GPtrArray *faults, GError **err);
void stored_log_free(struct stored_log *stored_log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredLog, stored_log_free)

/* The file at `path` alone. One that is absent reads as empty, and an error names it. */
struct log *log_read(struct snapshot *files, const struct kind *kind, const char *path,
		     GError **err);

/* NULL unless it is an entity. */
const char *stored_log_id(const struct stored_log *stored_log, const struct entry *entry);
/* "Decision 12", "ISS-4", "Decision efsaacjmqq"; empty if it has neither number nor id. */
char *stored_log_cite(const struct stored_log *stored_log, const struct entry *entry);
char *stored_log_cite_as(const struct kind *kind, long number, const char *id);

/* Its title on one line, without the id tag of a list item. */
char *entry_headline(const struct entry *entry);
/* Its fields. A list item has `section` and `text`, and a bare archive line has `summary`. */
cJSON *entry_to_json(const struct entry *entry);
