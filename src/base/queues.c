#include "base/queues.h"

GHashTable *queues_new(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
				     (GDestroyNotify)g_queue_free);
}

GQueue *queues_find(GHashTable *queues, guint64 key)
{
	return g_hash_table_lookup(queues, &key);
}

void queues_add(GHashTable *queues, guint64 key, const void *thing)
{
	if (!queues_find(queues, key))
		g_hash_table_insert(queues, g_memdup2(&key, sizeof(key)), g_queue_new());
	g_queue_push_tail(queues_find(queues, key), (void *)thing);
}

void *queues_take(GHashTable *queues, guint64 key)
{
	GQueue *queue = queues_find(queues, key);

	return queue ? g_queue_pop_head(queue) : NULL;
}
