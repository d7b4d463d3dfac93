/* Answers, from the repository, what the merge of one file asks of its context. */
#pragma once

#include "merge/merge.h"

/* What is being merged. Git tells a driver little, so any commit but ours may be NULL. */
struct merge_commits {
	const char *ours;
	const char *theirs;
	const char *their_tip; /* in a rebase: where their history goes on to */
	const char *target;    /* the commit that is merged, or rebased onto */
	bool keeps_both;       /* a true merge: both sides' commits stay in history */
	bool is_settled;       /* our text is what settling has made of our commit */
	/* If set, renumbers an earlier version of a side as that side's text has been. */
	GBytes *(*renumber)(enum side side, GBytes *text, const void *data, GError **err);
	const void *data;
};

/* Merges the texts of `request`. Fails if git does, since the result would rest on a guess. */
struct merge_result *merge_in_repo(struct repo *repo, const struct merge_commits *commits,
				   const char *path, const struct merge_request *request,
				   GError **err);
