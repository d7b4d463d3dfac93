/* Mends a log that was merged without us: numbers that stand twice, and their order. */
#pragma once

#include "merge/merge.h"

/* Versions of the log in which entries may stand, highest rank first; as GBytes. */
struct ranks {
	const GPtrArray *versions;
	size_t published; /* how many of the first are a remote's trunk */
};

/*
 * The file as it is to be saved. Of entries that share a number the highest in rank keeps it,
 * and a mere copy goes. Adds to `moves`; mentions are left to the caller.
 */
GBytes *repeats_mend(const struct log *log, struct ranks ranks, GArray *moves, GError **err);
