/*
 * Where entries already stand, which decides who keeps a number. In order of rank: a remote's copy
 * of a trunk, the shared branch that is being rebased onto, the upstream, and a local trunk.
 */
#pragma once

#include "memory/log.h"

typedef struct ranks {
	GPtrArray *versions; /* of struct log, the highest first */
	guint published;     /* how many of them are a remote's trunk */
	guint restoring;     /* how many give back a number that the mended log has lost */
	GPtrArray *retired;  /* entries that a trunk had, under a number that none has now */
	GPtrArray *logs;     /* which those are in */
	long highest;        /* that a trunk has now; known with the retired ones */
} Ranks;

struct rank_query {
	struct repo *repo;
	const struct kind *kind;
	const char *path;
	const char *ours; /* stands for the current branch, which may have moved on; NULL is HEAD */
	const char *target;  /* what is being merged, or rebased onto; may be NULL */
	GBytes *our_text;    /* if given, the log as settling has left it in `ours` */
	bool only_published; /* retired numbers are sought below the remotes' trunks and `target` */
};

/* With none retired. */
struct ranks *ranks_load(const struct rank_query *query, GError **err);
struct ranks *ranks_new(void);
void ranks_free(struct ranks *ranks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranks, ranks_free)

/* Ranks the version that `commit` has, if it has one that parses, below those so far. */
bool ranks_add(struct ranks *ranks, const struct rank_query *query, const char *commit,
	       GError **err);

/* Adds the retired entries from the number `lowest` up, but for what `known`, a commit, reaches. */
bool ranks_add_retired(struct ranks *ranks, const struct rank_query *query, long lowest,
		       const char *known, GError **err);

/* The next above all that `log` has, or that a trunk ever had; for a record, also that any branch
 * or worktree has. NO_NUMBER if git fails. */
long next_free_number(struct repo *repo, const struct log *log, const char *path, GError **err);

/*
 * The entries of `published` that `now` has under another number, as struct move. There are none
 * if the number went to an entry that another remote's trunk has under it.
 */
GArray *published_moves(const struct ranks *ranks, const struct log *published,
			const struct log *now);
