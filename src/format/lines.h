/* Merges and diffs of text by lines, as git makes them. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

enum side { BASE, OURS, THEIRS, SIDES };

static inline void slices_of_sides(GBytes *const bytes[SIDES], struct slice text[SIDES])
{
	for (enum side side = BASE; side < SIDES; side++)
		text[side] = slice_of_bytes(bytes[side]);
}

static inline enum side other_side(enum side side)
{
	return side == OURS ? THEIRS : OURS;
}

/* How a conflict is written. Zeroed, it is git's default. */
struct markers {
	unsigned size;
	bool show_base;
	const char *label[SIDES];
};

/* Appends the three texts, each of whole lines, between markers. */
void lines_add_conflict(GString *out, const struct slice text[SIDES],
			const struct markers *markers);

/* With no `markers`, ours wins each conflict. `*clean` says whether there was none. */
GBytes *lines_merge(const struct slice text[SIDES], const struct markers *markers, bool *clean,
		    GError **err);

/* The same if it is clean, and else NULL. The usual cases need no libgit2. */
GBytes *lines_merge_cleanly(const struct slice text[SIDES]);

/* The length of the lines that all three start with, and of those that they end with. */
void lines_in_common(const struct slice text[SIDES], size_t *head, size_t *tail);

/* A unified diff of the two texts; empty if they are equal. */
char *lines_diff(const char *path, struct slice before, struct slice after, GError **err);
