/* Mends the numbers of one log that was merged or edited without us. */
#pragma once

#include "renumber/rank.h"

/*
 * The file as it is to be saved. A mere copy of an entry goes; a published number is given back; of
 * entries that share a number the highest in rank keeps it; none keeps a retired one; and all
 * stand in order. Adds to `moves`. Mentions are left to the caller.
 */
GBytes *log_mend(const struct log *log, const struct ranks *ranks, GArray *moves, GError **err);

/* The two halves of that. The numbers go by index; `carried` is as in struct assignment. */
long *log_mended_numbers(const struct log *log, const struct ranks *ranks, GHashTable *carried,
			 GArray *moves);
GBytes *log_with_numbers(const struct log *log, const long *numbers, GError **err);
