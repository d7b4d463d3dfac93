/*
 * Settling one result. Git calls a driver only for a file that both sides changed, and for one
 * file at a time, so when their Decision 4 has become 5, their TODO.md and their source still
 * say 4.
 *
 *  1. Each entry gets its number (settle/numbers.h), and each side its renumbering.
 *  2. An artifact that both sides changed, and no person since, is merged again from the renumbered
 *     sides: "Test Decision 4" on both sides is then two items, and not one.
 *  3. In all other files the stale mentions move (history/meaning.h).
 */
#pragma once

#include "format/lines.h"
#include "git/operation.h"
#include "history/meaning.h"
#include "settle/report.h"

typedef struct settling {
	enum operation_type type;
	struct sides *sides;       /* as git merged them */
	struct project *unsettled; /* git's result */
	/* These are borrowed, and may be NULL. */
	struct project *settled[2];         /* what settling has made of the first two sides */
	const char *target;                 /* see struct rank_query */
	const struct renumbering *eventual; /* over a whole run of picks */
	GPtrArray *numbers;                 /* keeps the renumberings of the sides' meanings */
	bool by_lines; /* git had no driver, so even a clean file may be wrong */

	/* What settle_tree() gives. */
	struct project *result;  /* a copy of git's, with the edits */
	struct project *renamed; /* git's, with only its records renamed */
	GHashTable *meanings;    /* of that; NULL if nothing has moved */
} Settling;

void settling_release(struct settling *settling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Settling, settling_release)

bool settle_tree(struct settling *settling, struct settle_report *report, GError **err);
/* Only its first step. */
bool settle_numbers(struct settling *settling, GArray *moves, GError **err);
/* After that, renames the same records and attachments in another version of git's result. */
bool settling_rename(const struct settling *settling, struct project *target, GError **err);

/* Makes in our text of an artifact the changes from the base to theirs, as far as they fit. */
GBytes *artifact_carry(const struct kind *kind, GBytes *const text[SIDES], GError **err);
