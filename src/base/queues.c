#include "base/queues.h"

/* One block holds a key and a value of the table, and is freed with the key. */
struct queue {
	guint64 key;
	GQueue things;
};

static void queue_free(void *data)
{
	g_queue_clear(&((struct queue *)data)->things);
	g_free(data);
}

GHashTable *queues_new(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, queue_free, NULL);
}

GQueue *queues_find(GHashTable *queues, guint64 key)
{
	return g_hash_table_lookup(queues, &key);
}

void queues_add(GHashTable *queues, guint64 key, const void *thing)
{
	GQueue *things = queues_find(queues, key);

	if (!things) {
		struct queue *queue =
			g_memdup2(&(struct queue){ key, G_QUEUE_INIT }, sizeof(*queue));
		g_hash_table_insert(queues, &queue->key, things = &queue->things);
	}
	g_queue_push_tail(things, (void *)thing);
}

void *queues_take(GHashTable *queues, guint64 key)
{
	GQueue *queue = queues_find(queues, key);

	return queue ? g_queue_pop_head(queue) : NULL;
}
