/* Text from history mentions entries by the numbers of its day. This gives it today's. */
#pragma once

#include "history/recall.h"

/*
 * Rewrites the mentions in `entry->fields`, and adds a struct move (merge/merge.h) to `moves` for
 * each entry that they had to follow. `files` is the work tree.
 */
bool recall_mentions(struct snapshot *files, const struct layout *layout,
		     const struct history *history, struct past_entry *entry, GArray *moves,
		     GError **err);
