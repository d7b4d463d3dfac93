/* Things that wait, in order, under a 64-bit key: for pairing two lists in linear time. */
#pragma once

#include <glib.h>

GHashTable *queues_new(void);
void queues_add(GHashTable *queues, guint64 key, const void *thing);
/* NULL if nothing has waited under the key. */
GQueue *queues_find(GHashTable *queues, guint64 key);
/* The first that waits there, or NULL. */
void *queues_take(GHashTable *queues, guint64 key);
