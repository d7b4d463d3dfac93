/* A published number never changes. */
#pragma once

#include "merge/merge.h"

/*
 * The entries that `now` has under another number than `published` has, as struct move. One
 * that shared its published number with another had to move, and is left out.
 */
GArray *published_breaches(const struct log *published, const struct log *now);

/* `now` with those numbers given back, and the entries that had taken them moved on. */
struct merge_result *published_restore(const struct kind *kind, GBytes *published, GBytes *now,
				       GError **err);
