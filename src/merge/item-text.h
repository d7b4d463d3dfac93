/* The text of a list item that both sides changed. */
#pragma once

#include "memory/item.h"
#include "merge/merge.h"

/* `text` is the lines of each `block`. Gives whole lines, or NULL for a conflict. */
GBytes *item_text_merge(const struct md_block *const block[SIDES], const struct slice text[SIDES],
			const struct merge_request *request);
