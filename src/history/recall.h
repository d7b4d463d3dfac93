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
	char *title, *date;
	long number;
	bool archived;
	struct object_id commit; /* that brought it in; empty if none has yet, or none was asked */
	gint64 time;             /* of that commit */
	char *id;                /* of an entity; else NULL */

	/* The rest is for the walk. */
	struct slice packed; /* its fields as the cache has them, if it came from there */
	cJSON *unpacked;
	const struct revision *origin;
	struct wording *same_as; /* leads to the one that stands for its entry */
	size_t depth;            /* how many commits were visited before its own */
	bool present;            /* the work tree has it */
	bool final;              /* on some line of descent, no full text follows it */
};

/* Lends them. Most are never asked for, so they are unpacked only now. */
const cJSON *wording_fields(const struct wording *wording);

struct past_entry {
	const struct history *history;
	enum tier tier;
	long number;    /* its last; NO_NUMBER if it has none now */
	const char *id; /* of an entity; else NULL */
	/* The last in full; an archive line only if nothing more was ever written. */
	const struct wording *text;
	cJSON *edited;          /* for past_entry_fields() */
	GArray *former_numbers; /* of long, the latest first */
	GPtrArray *wordings;    /* the latest first */
};

/* Lends those of its `text`, with the number and what the archive has changed. */
cJSON *past_entry_fields(const struct past_entry *entry);
/* "Decision 12", "Decision efsaacjmqq"; empty if it has neither number nor id. */
char *past_entry_cite(const struct past_entry *entry);
/* Its first wording, whose commit recorded it. */
const struct wording *past_entry_birth(const struct past_entry *entry);

typedef struct history {
	const struct kind *kind;
	char *path;
	GPtrArray *entries;       /* of struct past_entry, newest first */
	GPtrArray *faults;        /* a GError for each file of the work tree that cannot be read */
	struct object_id horizon; /* what is behind this commit was not read; empty if all was */
	bool cut;                 /* the clone is shallow */
} History;

/* How far back to read. A number stands for as much as bears on it. */
enum { HISTORY_PRESENT = -2, HISTORY_ALL = NO_NUMBER };

/*
 * `project` is the work tree, and `path` is as for stored_log_load(). Versions that do not parse
 * are passed over. If the work tree's does not, HEAD's stands in for it, with a fault. For a
 * number, it stops where the log was still well short of it, so other entries may be missing.
 */
struct history *history_load(struct project *project, const struct kind *kind, const char *path,
			     long depth, GError **err);
/* The history that holds the entity. Refuses an id that none has had. */
struct history *history_of_entity(struct project *project, const char *id, GError **err);
void history_free(struct history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* The files of a kind that a project can have many of: those it has, then those it had. */
GPtrArray *history_paths(struct project *project, const struct kind *kind, long depth,
			 GError **err);

/* Those that have or had the number; first the one that it means today. */
GPtrArray *history_find(const struct history *history, long number);

/*
 * For `git rev-list`: the commits in which the entry, or another that had its number, came by a
 * number and gave it up. NULL if none of them has moved.
 */
char **history_commits_moving(const struct history *history, const struct past_entry *entry);

/* An entity's own file has a history too, which is read only for the one entry that needs it. */
bool history_deepen(struct repo *repo, const struct history *history, struct past_entry *entry,
		    GError **err);

/*
 * Text from history mentions entries by the numbers of its day. This gives its fields today's,
 * and adds a struct move to `moves` for each entry that they had to follow.
 */
bool history_renumber_text(struct project *project, const struct history *history,
			   struct past_entry *entry, GArray *moves, GError **err);
