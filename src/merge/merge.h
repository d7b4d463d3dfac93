/*
 * The merge of one artifact: three texts in, one text out. It is pure. What it needs to know
 * of the repository it asks through a context, and only when the answer matters.
 */
#pragma once

#include "format/lines.h"
#include "memory/compact.h"
#include "renumber/assign.h"

/* Any of the functions may be NULL. */
struct merge_context {
	/* See struct assignment. */
	const struct ranks *(*ranks)(long contested, void *data);
	/* Says that the ranks will probably be asked for. */
	void (*expect_clash)(void *data);
	/* Lends a side's earlier versions, newest first, and then NULL. */
	GBytes *(*earlier)(enum side side, size_t index, void *data);
	/* Lends another numbered artifact as a side has it; NULL if that is not known. */
	const struct log *(*sibling)(enum side side, const struct kind *kind, void *data);
	/* Whether it is certain that no entry of any artifact has moved since the base. */
	bool (*nothing_moved)(void *data);
	/* Whether the record with that slug which each side has added is known to be two. */
	bool (*are_two_records)(struct slice slug, void *data);
	/* False forbids compaction. */
	bool (*limits)(struct limits *limits, void *data);
	held_fn *held;
	void *data;
	struct repo *repo;     /* only for log_parse_once() */
	bool base_is_ancestor; /* as in a true merge, and not in a pick */
	bool is_renumbered;    /* mentions of other artifacts are in the result's numbers already */
};

/* A context that knows nothing of a repository, and so compacts nothing. */
bool merge_forbid_compaction(struct limits *limits, void *data);
#define MERGE_ALONE ((struct merge_context){ .limits = merge_forbid_compaction })

enum on_conflict { CONFLICT_MARK, CONFLICT_KEEP_OURS, CONFLICT_KEEP_THEIRS, CONFLICT_KEEP_BASE };

struct merge_request {
	const struct kind *kind; /* one of records stands for their index */
	GBytes *text[SIDES];     /* NULL reads as empty */
	struct merge_context context;
	struct markers markers;
	enum on_conflict on_conflict;
	bool leave_mentions; /* only entries' own numbers move */
};

typedef struct merge_result {
	GBytes *text;
	unsigned conflicts; /* however they were written */
	bool is_coarse;     /* a conflict may hold more than what clashes, such as new entries */
	GArray *moves;      /* of struct move; those that this merge decided */
	GError *unreadable; /* why it fell back on lines, if it did */
	enum side unreadable_side;
} MergeResult;

/* Fails only if the system does. */
struct merge_result *merge_file(const struct merge_request *request, GError **err);
/* Of two common ancestors, into one that a merge can use as its base. It never has markers. */
struct merge_result *merge_ancestors(const struct merge_request *request, GError **err);
void merge_result_free(struct merge_result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MergeResult, merge_result_free)
