/*
 * The search for mentions whose entries have moved without them. It finds each place where
 * versions with other numbers met, and asks history/meaning.h about it:
 *
 *  - a merge, and its parents;
 *  - a commit that renumbers by hand, and its parent;
 *  - a commit that was rebased or picked, and its original in the reflogs or on another branch;
 *  - a branch, or what the reflogs keep of one, whose entry is here under a higher number;
 *  - what the hints name (history/hint.h);
 *  - the files as they are now, and HEAD.
 *
 * A line counts if it was stale there, and is still the same now or has been misread since
 * (history/misread.h). Where there was only one side, or no commit is known in which the sides met,
 * history/writer.h has the last word.
 */
#pragma once

#include "history/meaning.h"
#include "history/writer.h"

struct stale_search {
	struct project *now;
	/* For `git rev-list`: a tip, and where to stop. NULL leaves history out. */
	const char *const *commits;
	bool is_uncommitted;      /* `now` is the work tree or the index */
	bool only_new;            /* of what the hints lead to, HEAD's lines are left out */
	bool is_nested;           /* for stale_find_misread(), which follows no HINT_MISREAD */
	struct project *unmended; /* if given, what `now` was before its logs were mended */
	const struct move *only;  /* if given, what has not moved to its new number is left out */
	char **sources;           /* more commits that were merged or picked; may be NULL */
	const struct kind *kind;  /* if given, mentions of other kinds may be left out */
	/* If given, an earlier version with what its files are known to mean. */
	const struct side_version *known;
};

typedef struct stale {
	GHashTable *meanings;    /* of `now`; see meanings_find() */
	GPtrArray *sides;        /* which they point into */
	GPtrArray *numbers;      /* likewise */
	struct writers *writers; /* likewise */
	guint faulty_commits;    /* whose sides had to be held against `now` */
} Stale;

struct stale *stale_find(const struct stale_search *search, GError **err);
/* What has gone stale in the commit `side` since it left `other`, as `onward` has misread it. */
struct stale *stale_find_misread(struct project *side, const char *other,
				 const struct renumbering *onward, GError **err);
void stale_free(struct stale *stale);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stale, stale_free)
