/* Which entries of a YAML log end up full, archived or gone, and in what order. */
#pragma once

#include "merge/match.h"

/* The matches carry their final numbers in their text. Gives plain text. */
GBytes *log_merge(const struct matches *matches, const struct merge_request *request,
		  unsigned *conflicts);
