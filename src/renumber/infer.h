/* Working out what has moved between two versions, from the entries that they share. */
#pragma once

#include "memory/project.h"
#include "renumber/map.h"

/*
 * From the numbers that entries have in `from` to those that they have in `to`. With a `base`,
 * which may be NULL, it is for the lines that `from` has added to that. Then:
 *
 *  - entries that `from` added and has dropped since move with their neighbours;
 *  - of two entries that share a number, the one that it added is meant;
 *  - "Task 2" means the present plan's in any file.
 *
 * It says nothing of a number that two new entries had and both have lost. With no base, all are
 * new.
 */
struct renumbering *renumbering_infer(struct project *from, struct project *to,
				      struct project *base, GError **err);

/* With no base; and a number that two entries had goes the way of the one that has moved. */
struct renumbering *renumbering_of_moves(struct project *from, struct project *to, GError **err);

/* The entries of `before` that `after` has under another number, as struct move. */
GArray *moves_between(const struct log *before, const struct log *after);

/* Of the full entries that `other`, which may be NULL, lacks; G_MAXLONG if there are none. */
long lowest_new_number(const struct log *log, const struct log *other);
