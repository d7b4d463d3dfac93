/*
 * Git merges by path, and "ADR-002.md" may be one record here and another there. This merges
 * records that lack a slug by their identity, and gives each the name of its number. It also makes
 * one record of any that the sides have renumbered differently.
 */
#pragma once

#include "format/lines.h"
#include "history/meaning.h"
#include "renumber/rank.h"

struct record_merge {
	const struct sides *sides; /* two, with their base */
	struct rank_query query;
	const GPtrArray *stuck; /* the paths that git could not merge */
	const char *rebased;    /* in a rebase, the commit that was checked out before it */
	/* These get the result. */
	struct snapshot *files; /* the records that were stuck, that move, or that they displace */
	GPtrArray *conflicts;   /* the paths of those that have markers */
	GArray *moves;
	struct snapshot *disk; /* the renames of untracked files */
};

bool records_merge(const struct record_merge *merge, GError **err);

/* Moves from `conflicts` to `taken` the paths that git was right about; see record_took_along(). */
bool records_take_along(const struct sides *sides, GPtrArray *conflicts, GPtrArray *taken,
			GError **err);

/*
 * Whether the texts that git has at `path` are of two records, whose lines must not be merged.
 * `commits` has those of the sides, each NULL if it is not known.
 */
bool records_are_two(struct repo *repo, const char *const commits[SIDES], const char *path,
		     GBytes *const text[SIDES], bool *are_two, GError **err);
