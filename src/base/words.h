/* Short texts, compared and named by their words. */
#pragma once

#include "base/slice.h"

/* A set of the telling words in `text`, without regard to letter case or a plural's "s". */
GHashTable *words_of(const char *text);
size_t words_in_common(GHashTable *a, GHashTable *b);

/* A few of its words in lower-case ASCII, with hyphens; `fallback` if that leaves nothing. */
char *words_slug(const char *text, const char *fallback);
