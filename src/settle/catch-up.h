/* Merging the trunk into the branches that a forge's button could not merge rightly. */
#pragma once

#include "settle/request.h"

enum catch_up_state {
	CATCH_UP_NEEDLESS,
	CATCH_UP_LANDED,      /* the trunk has all that it brings */
	CATCH_UP_MAINTENANCE, /* it was not named, and is kept for the fixes of a release */
	CATCH_UP_READY,       /* a remote's branch: the merge is made, and not pushed */
	CATCH_UP_DONE,
	CATCH_UP_CONFLICT,
	CATCH_UP_FAILED,
};

struct caught_branch {
	char *ref, *trunk; /* in full */
	enum catch_up_state state;
	struct object_id tip, merge;
	GPtrArray *conflicts; /* paths */
	char *reason;         /* why it failed */
	struct settle_report report;
};

struct catch_up_options {
	char **branches;   /* as the user typed them; none stands for all */
	const char *trunk; /* a branch; NULL for the trunk of the highest rank */
	bool push;
	other_merge_fn *merge_other;
};

/* An array of struct caught_branch. A branch that fails does not hold up the rest. */
GPtrArray *catch_up(struct repo *repo, const struct catch_up_options *options, GError **err);
