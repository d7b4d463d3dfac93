/*
 * Who keeps a number. Entries claim theirs in order of rank: each standing that the context
 * gives, then ours, then theirs. One that loses takes the next above all in use, and the later
 * entries of its side follow it.
 */
#pragma once

#include "merge/match.h"
#include "renumber/map.h"

/*
 * Sets the number of every strand. Each side's translation gets the way from that side's numbers
 * to the result's, and `moves` those that no side had made before.
 */
void assign_numbers(struct matches *matches, const struct merge_context *context,
		    struct renumbering *const renumberings[SIDES], GArray *moves);

/* The number under which `entry` stands in the `after` of a pairing, or NO_NUMBER. */
long numbering_standing_of(const struct pairing *pairing, const struct entry *entry);
