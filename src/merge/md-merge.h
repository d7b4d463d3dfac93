/* Merges a Markdown file whose list items are its entries. */
#pragma once

#include "merge/match.h"

/*
 * The matches carry their final numbers in their text. Gives plain text; or NULL if there is no
 * result that can be trusted, and no one block to blame.
 */
GBytes *md_merge(const struct matches *matches, const struct merge_request *request,
		 unsigned *conflicts);
