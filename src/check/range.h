/* Checking a range of commits, as CI does for a push or a pull request. */
#pragma once

#include "check/check.h"

struct range {
	const char *from; /* NULL for all of history */
	const char *to;
	bool ignore_mended; /* leave out even a secret that a later commit has deleted */
};

/*
 * What the commits bring in, all told. A fault that still stands is reported once, at its place
 * in `to`, with the commit that brought it.
 */
GPtrArray *range_check(struct repo *repo, const struct range *range,
		       const struct checker *const *checkers, GError **err);
