/* A set of keys that takes the same memory however many it holds. Only hashes reach the disk. */
#pragma once

#include "features/corpus/database.h"

typedef struct seen Seen;

struct seen *seen_new(GError **err);
void seen_free(struct seen *seen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Seen, seen_free)

/* Whether `key` is new. After a failure all are, and seen_held() gives the cause. */
bool seen_add(struct seen *seen, const char *key);
bool seen_held(const struct seen *seen, GError **err);
