/* Makes the mentions in a project's files follow the entries that have moved. */
#pragma once

#include "memory/layout.h"
#include "merge/merge.h"
#include "renumber/map.h"

/* A project's numbered files. One that several snapshots share is parsed once. */
typedef struct ledger {
	struct layout *layout;
	GPtrArray *paths;  /* of every artifact */
	GHashTable *logs;  /* text -> struct log, or NULL if it does not parse */
	GPtrArray *doubts; /* paths in which a mention could not be traced to a side, and stayed */
} Ledger;

struct ledger *ledger_open(struct snapshot *snapshot, GError **err);
void ledger_free(struct ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

void ledger_doubt(const struct ledger *ledger, const char *path);

/* NULL unless ledger_read() has met that text. */
const struct log *ledger_recall(const struct ledger *ledger, const struct kind *kind, GBytes *text);

/* Lends it. `*log` is NULL if the file is absent or does not parse. */
bool ledger_read(struct ledger *ledger, struct snapshot *snapshot, const char *path,
		 const struct log **log, GError **err);

/* Lends `merged`'s log if more of its numbers stand twice than in any of the `parents`; else NULL.
 */
bool ledger_find_new_repeats(struct ledger *ledger, struct snapshot *merged,
			     const GPtrArray *parents, const char *path, const struct log **log,
			     GError **err);

/*
 * From the numbers that entries have in `from` to those that they have in `to`. Given the
 * `base` that `from` grew from, entries that are dropped by now move with their neighbours.
 */
struct renumbering *ledger_compare(struct ledger *ledger, struct snapshot *from,
				   struct snapshot *to, struct snapshot *base, GError **err);

/* A version of the project, and the way from its numbers to the result's. */
struct source {
	struct snapshot *files;
	struct renumbering *renumbering;
	struct snapshot *rival; /* the other side, where one is known */
};

/* ledger_compare() for one file. It adds to the translation of `from`. */
bool ledger_compare_file(struct ledger *ledger, const char *path, struct source from,
			 struct snapshot *to, struct snapshot *base, GError **err);

/*
 * One file of `source`, translated; NULL if it is absent. A line that `base` has too goes the
 * base's way. Without `own`, it leaves the numbers of its own entries for a merge to decide.
 */
bool source_translate(const struct ledger *ledger, struct source source, struct source base,
		      const char *path, bool own, GBytes **text, GError **err);

/* Makes in our text the changes from the base to theirs. One that no longer fits is a doubt. */
GBytes *follow_changes(const struct ledger *ledger, const char *path, GBytes *const text[SIDES],
		       bool edits_may_mix, GError **err);

/* Translates, in one file of `target`, the text that came there from `seen`, and means `source`. */
bool follow_source(const struct ledger *ledger, struct snapshot *seen, struct source source,
		   struct source base, struct snapshot *target, const char *path, GError **err);

/* Whether `target` has, untranslated, a line that `source` adds to `base` in one of `paths`. */
bool source_left_mention(struct source source, struct snapshot *base, struct snapshot *target,
			 const GPtrArray *paths);
