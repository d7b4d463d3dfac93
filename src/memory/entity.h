/*
 * The entity layout: one file per record, named by an id and without a number. Where it is in
 * force, the flat logs beside it are frozen and give stale answers.
 */
#pragma once

#include "git/snapshot.h"
#include "memory/log.h"

#define ENTITY_MARKER MEMORY_FOLDER "/state-mode.yaml"
#define ENTITY_FOLDER MEMORY_FOLDER "/entities"
/* The key under which a file has its fields. */
#define ENTITY_RECORD "record"
#define ENTITY_ID_LENGTH 10
/* The most characters that agentera takes for why a task was superseded or an item resolved. */
#define ENTITY_REASON_LIMIT 500

enum entity_kind_id {
	ENTITY_DECISION,
	ENTITY_SATISFACTION,
	ENTITY_REVISION,
	ENTITY_DECISION_SUMMARY,
	ENTITY_CYCLE,
	ENTITY_CYCLE_SUMMARY,
	ENTITY_AUDIT,
	ENTITY_AUDIT_SUMMARY,
	ENTITY_PLAN,
	ENTITY_TASK,
	ENTITY_DOCUMENT,
	ENTITY_TODO,
	ENTITY_OBJECTIVE,
	ENTITY_EXPERIMENT,
	ENTITY_KINDS,
};

struct entity_kind {
	const char *folder;
	enum kind_id kind;     /* its name is what a file has under `kind` */
	const char *date_key;  /* what orders its records, as a dotted path; or NULL */
	const char *tie_key;   /* and those of one date */
	const char *owner_key; /* holds the id of the record that it belongs to */
	enum entity_kind_id owner;
	enum entity_kind_id summary; /* what its archive became; 0 for none */
};

extern const struct entity_kind entity_kinds[ENTITY_KINDS];

/* Whether the marker says so. One that does not parse still counts if it names the mode. */
bool entity_mode(struct snapshot *snapshot);
/* Whether the layout replaces the artifact's flat file. TODO.md, docs.yaml and the
 * folders of objectives stay live. */
bool entity_replaces(const struct kind *kind);

/* The kind that holds an artifact's full entries, or the kind of a file; else ENTITY_KINDS. */
enum entity_kind_id entity_kind_for(const struct kind *kind);
enum entity_kind_id entity_kind_at(const char *path);

/* Ten lower-case letters. */
bool entity_is_id(const char *text);
char *entity_path(enum entity_kind_id kind, const char *id);
char *entity_id_at(const char *path);

/*
 * The fields of `record` (memory/schema.h), or NULL if nothing is known of them. They are those
 * of the flat entry, so pass over `number`. A plan may also have the status "archived", and a
 * task "superseded".
 */
const struct field *entity_fields(enum entity_kind_id kind);

typedef struct entity {
	enum entity_kind_id kind;
	char *path;
	char *id;        /* from the file's name */
	struct log *log; /* of the file, which has no entries */
	const struct yml_doc *doc;
	const struct yml_node *record;     /* a mapping */
	const struct yml_node *date, *tie; /* under its kind's keys for those; or NULL */
} Entity;

/* An error names the file. `repo` is as for log_parse_once(). */
struct entity *entity_parse(struct repo *repo, const char *path, GBytes *saved, GError **err);
void entity_free(struct entity *entity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entity, entity_free)

/*
 * The records of one kind, oldest first. A file that cannot be read adds its GError to `faults`
 * and is passed over; if `faults` is NULL, it fails the call.
 */
GPtrArray *entity_list(struct snapshot *snapshot, enum entity_kind_id kind, GPtrArray *faults,
		       GError **err);

/* The id of the record that it belongs to, or NULL. */
const char *entity_owner(const struct entity *entity);
/* From such an id to a GPtrArray of those of `entities` that have it. It borrows them. */
GHashTable *entities_by_owner(const GPtrArray *entities);
/* As entity_list(), of those that belong to the record with that id. */
GPtrArray *entity_list_owned(struct snapshot *snapshot, enum entity_kind_id kind, const char *owner,
			     GPtrArray *faults, GError **err);
