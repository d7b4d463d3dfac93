/*
 * What the mentions of a project mean: each the entry that had its number in the version that
 * wrote it. That differs from what it says only where versions met that count differently, as in
 * a merge or a pick. So the question is put of a result and of the sides that went into it. A line
 * is the base's if the base has it, and else that of the side that has it.
 *
 * Settling asks this of the commit that git has just made, and history/stale.h of earlier ones.
 */
#pragma once

#include "format/lines.h"
#include "history/site.h"

struct side_version {
	struct project *project;
	struct renumbering *numbers; /* from its own to the result's; see sides_infer() */
	GHashTable *meanings;        /* if not NULL, what some of its files are known to mean */
	/* Of a base made of several: the first. The others' lines are not in its numbers. */
	struct project *first;
};

typedef struct sides {
	GPtrArray *all;           /* of struct side_version, ours first */
	struct side_version base; /* it has no project if there is none */
	bool is_pick;             /* the base is only theirs, and not ours too */
} Sides;

struct sides *sides_new(void);
void sides_free(struct sides *sides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sides, sides_free)

static inline struct side_version *sides_at(const struct sides *sides, guint index)
{
	return sides->all->pdata[index];
}

/* Of a merge of two. */
static inline struct project *sides_project(const struct sides *sides, enum side side)
{
	return (side == BASE ? &sides->base : sides_at(sides, side - OURS))->project;
}

static inline const char *side_commit(const struct side_version *side)
{
	return snapshot_commit(side->project->files);
}

/* Shares `project`. */
struct side_version *sides_add(struct sides *sides, struct project *project);
bool sides_add_commit(struct sides *sides, struct repo *repo, const char *commit, GError **err);
/* With the untracked files that `git stash -u` keeps in a third parent. */
bool sides_add_stash(struct sides *sides, struct repo *repo, const char *stash, GError **err);
/* Makes it a pick of the second side, from `base`; with NULL, from that side's parent. */
bool sides_set_pick(struct sides *sides, const char *base, GError **err);
/* The merge base of the first two, unless there is a base already. */
bool sides_find_base(struct sides *sides, GError **err);

/* Works out the numbers of each side and the base; more of them once the base is known. */
bool sides_infer(struct sides *sides, struct project *result, GError **err);
bool sides_move_anything(const struct sides *sides);

/*
 * A table from the path of each file of `result` in which some mention is stale, to its struct
 * sites. They point into `sides`. With `rewordings`, a person may have had a hand in the result.
 */
GHashTable *meanings_find(const struct sides *sides, struct project *result, bool rewordings,
			  GError **err);
GHashTable *meanings_new(void);
/*
 * A copy that leads on from the numbers and the records' names of `from` to those of `to`. Its
 * renumberings are added to `owned`.
 */
GHashTable *meanings_chain(GHashTable *meanings, struct project *from, struct project *to,
			   GPtrArray *owned, GError **err);
/* Takes over `sites`. A path that has the attribute "-agentera-mentions" is left out. */
bool meanings_add(GHashTable *meanings, struct project *project, const char *path,
		  struct sites *sites, GError **err);

/* `text`, a version of the file that has those sites, with its stale mentions moved; or NULL. */
GBytes *meanings_carry(const struct sites *sites, GBytes *text, const char *path,
		       struct project *project);
/* Moves the stale mentions in `project`, by edits of its snapshot. */
bool meanings_apply(GHashTable *meanings, struct project *project, GError **err);
/* An array of struct stale_mention, by path and place. */
GPtrArray *meanings_list(GHashTable *meanings, struct project *project);

/*
 * An artifact of a side as it is to be merged: `text`, with mentions of the other artifacts in the
 * result's numbers. Those of its own entries are for the merge to decide.
 */
GBytes *side_renumber(const struct side_version *side, const struct side_version *base,
		      GBytes *text, const char *path, GError **err);
