/*
 * Recall of every entry that a log has ever had, from the commits behind HEAD. An entry is
 * followed by its content (memory/pairing.h) through edits, merges, archiving and changes of
 * number, and a log through changes of path and of layout.
 */
#pragma once

#include "memory/stored-log.h"

enum tier { TIER_ACTIVE, TIER_ARCHIVED, TIER_DROPPED };

extern const char *const tier_names[];

/* One state that an entry has been in. */
struct wording {
	cJSON *fields;
	char *title, *date;
	long number;
	bool archived;
	struct object_id commit; /* that brought it in; empty if none has yet, or none was asked */
	gint64 time;             /* of that commit */
};

struct past_entry {
	enum tier tier;
	long number; /* its last; NO_NUMBER if it has none now */
	char *id;    /* of an entity; else NULL */
	/* The last in full; an archive line only if nothing more was ever written. */
	const struct wording *text;
	cJSON *fields; /* those of `text`, with the number and what the archive has changed */
	GArray *former_numbers; /* of long, the latest first */
	GPtrArray *wordings;    /* the latest first */
};

typedef struct history {
	const struct kind *kind;
	char *path;
	GPtrArray *entries;       /* of struct past_entry, newest first */
	GPtrArray *faults;        /* a GError for each file of the work tree that cannot be read */
	struct object_id horizon; /* what is behind this commit was not read; empty if all was */
	bool cut;                 /* the clone is shallow */
} History;

enum history_depth { HISTORY_PRESENT, HISTORY_ALL };

/*
 * `files` is the work tree, and `path` is as for stored_log_load(). Versions that do not parse are
 * passed over. If the work tree's does not, HEAD's stands in for it, with a fault.
 */
struct history *history_load(struct snapshot *files, const struct layout *layout,
			     const struct kind *kind, const char *path, enum history_depth depth,
			     GError **err);
/*
 * As much of it as bears on `number`: back to where the log was still well short of it. Other
 * entries may be missing, or known in part.
 */
struct history *history_load_for(struct snapshot *files, const struct layout *layout,
				 const struct kind *kind, const char *path, long number,
				 GError **err);
/* The history that holds the entity. Refuses an id that none has had. */
struct history *history_of_entity(struct snapshot *files, const struct layout *layout,
				  const char *id, GError **err);
void history_free(struct history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* The files of a kind that a project can have many of: those it has, then those it had. */
GPtrArray *history_paths(struct snapshot *files, const struct kind *kind, enum history_depth depth,
			 GError **err);

/* Those that have or had the number; first the one that it means today. */
GPtrArray *history_find(const struct history *history, long number);

/* An entity's own file has a history too, which is read only for the one entry that needs it. */
bool history_deepen(struct repo *repo, const struct history *history, struct past_entry *entry,
		    GError **err);
