/*
 * Settling puts its results into the very commits that an operation has just made, oldest first. If
 * it fails, it has changed nothing. `err` must not be NULL in this folder.
 */
#pragma once

#include "settle/tree.h"

/* A commit to settle. With no sources it is a merge of its parents, or only follows its parent. */
struct step {
	char *commit;
	enum operation_type type;
	GPtrArray *sources; /* the commits that were picked or squashed into it */
	char *reverted;     /* see struct operation */
	bool must_stay;     /* what it needs goes into the commits after it */
	/*
	 * A rebase drops a commit whose lines are there already. But "Test Decision 4" is another
	 * line once that decision has moved. If so, a commit is made of the source, on top of
	 * `commit`.
	 */
	bool was_dropped;
};

GPtrArray *steps_new(void);
/* Makes a new one at `place`; -1 is the end. */
struct step *steps_insert(GPtrArray *steps, int place, const char *commit,
			  enum operation_type type);

struct settle_options {
	const char *onto;                   /* of a rebase, which also drops what ends up empty */
	const struct renumbering *eventual; /* from the numbers that a run of picks began with */
	bool before_any_edit;               /* see struct write_out */
	GHashTable *copies; /* if not NULL, gets each replaced commit and its copy */
};

/* The last step is HEAD, which moves. A commit that has been pushed or tagged stays. */
bool settle_commits(struct repo *repo, const GPtrArray *steps, const struct settle_options *options,
		    struct settle_report *report, GError **err);

/* The same for a merge or a pick that is staged. `by_lines` is as in struct settling. */
bool settle_index(struct snapshot *index, const struct operation *operation, bool by_lines,
		  struct settle_report *report, GError **err);

/* From the numbers of `before`, a commit, to those that HEAD will have once they are settled. */
struct renumbering *steps_foresee(struct repo *repo, const GPtrArray *steps, const char *before,
				  const char *onto, GError **err);
