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

/*
 * Merges the texts of `request`, with the repository as its context. Fails if git does, since
 * the result would rest on a guess. `knew_theirs`, which may be NULL, is set if the merge moved
 * something: it says whether their text is that of the operation's commit, and not a stash's.
 */
struct merge_result *merge_in_repo(struct repo *repo, const struct operation *operation,
				   const char *path, const struct merge_request *request,
				   bool *knew_theirs, GError **err);
