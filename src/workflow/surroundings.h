/* Answers, from the repository, what the merge of one file asks of its context. */
#pragma once

#include "git/repo.h"
#include "merge/merge.h"

/* What is being merged. Git tells a driver little, so any commit but ours may be NULL. */
struct operation {
	const char *ours;
	const char *theirs;
	const char *their_tip; /* in a rebase: where their history goes on to */
	const char *target;    /* the commit that is merged, or rebased onto */
	bool keeps_both;       /* a true merge: both sides' commits stay in history */
	/* If set, rewrites an earlier version of a side as that side's text has been rewritten. */
	GBytes *(*restate)(enum side side, GBytes *text, const void *data);
	const void *data;
};

typedef struct surroundings Surroundings;

/* Borrows all of its arguments. */
struct surroundings *surroundings_new(struct repo *repo, const struct operation *operation,
				      const char *path, const struct merge_request *request);
void surroundings_free(struct surroundings *surroundings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Surroundings, surroundings_free)

struct merge_context surroundings_context(struct surroundings *surroundings);

/* False if an answer was a guess because git failed. The merge is then not to be trusted. */
bool surroundings_held_up(const struct surroundings *surroundings, GError **err);

/* Whether their text is that of the commit which the operation names, and not a stash's. */
bool surroundings_know_theirs(struct surroundings *surroundings);

/* The file on each remote's trunk, the upstream and the local trunk, as GBytes in that rank. */
GPtrArray *standings_read(struct repo *repo, const char *path, const char *target,
			  bool published_only, GError **err);
