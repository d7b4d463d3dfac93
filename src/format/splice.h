/* Changes to a text, given against its original offsets and applied in one pass. */
#pragma once

#include "base/slice.h"

typedef struct splice Splice;

/* Borrows `text`. */
struct splice *splice_new(struct slice text);
void splice_free(struct splice *splice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Splice, splice_free)

/*
 * Insertions at one offset keep their order, and go before a replacement that starts there.
 * Of two replacements that overlap, the one that starts first holds; then the one given first.
 */
void splice_replace(struct splice *splice, size_t start, size_t end, struct slice with);
bool splice_is_empty(const struct splice *splice);
GBytes *splice_apply(struct splice *splice);
