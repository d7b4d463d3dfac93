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
	struct slice packed;       /* its fields as the cache has them, if it came from there */
	const struct entry *entry; /* or else where the work tree has them */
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
	GArray *moves;          /* of struct move, once history_renumber_text() has run */
	GPtrArray *successors;  /* as in memory/supersede.h; NULL unless it is superseded */
};

/* Lends those of its `text`, with the number and what the archive has changed. */
cJSON *past_entry_fields(const struct past_entry *entry);
/* "Decision 12", "Decision efsaacjmqq"; empty if it has neither number nor id. */
char *past_entry_cite(const struct past_entry *entry);
/* Its number; or the one that an entity had, since the text that speaks of it has not lost that. */
long past_entry_number(const struct past_entry *entry);
/* Its first wording, whose commit recorded it. */
const struct wording *past_entry_birth(const struct past_entry *entry);

typedef struct history {
	const struct kind *kind;
	char *path;
	struct log *present;      /* which its present wordings borrow from */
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
struct history *history_of_records(struct project *project, const struct kind *kind, long depth,
				   GError **err);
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
 * and lists in `moves` the entries that they had to follow.
 */
bool history_renumber_text(struct project *project, struct past_entry *entry, GError **err);
/* Sets `*entry` to the one that had the number in `commit`, if the log there shows which. */
bool history_bearer_at(struct project *project, const struct history *history, long number,
		       const char *commit, const struct past_entry **entry, GError **err);

/* The kinds with numbered entries that the project has, or may have had. */
GPtrArray *history_kinds(struct project *project, GError **err);
GPtrArray *histories_new(void);
/*
 * Adds the history of each file of that kind, with the superseded entries marked. Experiments have
 * a file for each objective; `objective` picks one, unless it is NULL.
 */
bool histories_add(struct project *project, const struct kind *kind, const char *objective,
		   long depth, GPtrArray *histories, GError **err);
/* The same for history_of_entity(). */
bool histories_add_entity(struct project *project, const char *id, GPtrArray *histories,
			  GError **err);
