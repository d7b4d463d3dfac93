/*
 * Git calls a driver only for a file that both sides changed, and for one file at a time. This
 * finishes the job for one merge or pick: it works out what moved, translates each version, and
 * merges them again. Where a person has had a hand in the result, only the mentions are moved.
 */
#pragma once

#include "settle/merge-in-repo.h"
#include "settle/report.h"

/* A commit that went into the result. */
struct input {
	const char *commit;
	struct snapshot *seen;  /* as git merged it */
	struct snapshot *meant; /* as it has been settled since; often the same */
	struct renumbering *renumbering;
};

enum remerge_kind {
	REMERGE_MERGE,
	REMERGE_SQUASH,
	REMERGE_PICK,
	REMERGE_CATCH_UP, /* nothing was merged; earlier picks of the source were left unsettled */
};

typedef struct remerge {
	enum remerge_kind kind;
	GArray *inputs;                     /* ours first */
	const char *target;                 /* see struct operation */
	GHashTable *settled;                /* commit -> its settled snapshot; may be NULL */
	const struct renumbering *eventual; /* over a whole run of picks; may be NULL */
	bool by_lines;           /* git had no driver, so even a clean file may be wrong */
	const char *reverted;    /* the base of a pick, if that is not its parent */
	struct snapshot *result; /* git's, which takes the edits */
	struct ledger *ledger;   /* this and the rest are filled in */
	bool has_work;
	struct input base;
	struct process *base_search;
	GPtrArray *mended; /* paths whose numbers it has decided anew */
	GPtrArray *owned;
} Remerge;

void remerge_init(struct remerge *remerge, enum remerge_kind kind, struct snapshot *result,
		  GHashTable *settled);
void remerge_release(struct remerge *remerge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Remerge, remerge_release)

/* Borrows `commit`. */
void remerge_add_input(struct remerge *remerge, const char *commit);

static inline struct input *remerge_input(const struct remerge *remerge, guint index)
{
	return &g_array_index(remerge->inputs, struct input, index);
}

/* Mends repeated numbers, and finds out whether anything has moved. */
bool remerge_survey(struct remerge *remerge, struct settlement *settlement, GError **err);
/* After that: makes the edits, if there is work. */
bool remerge_finish(struct remerge *remerge, struct settlement *settlement, GError **err);
