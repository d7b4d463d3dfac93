#include "memory/plan-replaced.h"

#include "memory/fingerprint.h"

static bool differs_at(const struct log *a, const struct log *b, const char *path)
{
	return value_shape(yml_find(a->yml->root, path)) !=
	       value_shape(yml_find(b->yml->root, path));
}

static bool keeps_most_tasks(const struct log *before, const struct log *after)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autofree guint64 *prints = g_new(guint64, after->count + 1);
	size_t kept = 0;

	for (size_t i = 0; i < after->count; i++) {
		prints[i] = entry_print(&after->entries[i], PRINT_HEADLINE);
		g_hash_table_add(names, &prints[i]);
	}
	for (size_t i = 0; i < before->count; i++) {
		guint64 name = entry_print(&before->entries[i], PRINT_HEADLINE);
		kept += g_hash_table_contains(names, &name);
	}
	return 2 * kept >= MIN(before->count, after->count);
}

/* Any one of these signs can be an edit. */
bool plan_was_replaced(const struct log *before, const struct log *after)
{
	if (before->kind->id != KIND_PLAN || !before->yml->root || !after->yml->root)
		return false;
	int signs = differs_at(before, after, "header.title") +
		    differs_at(before, after, "header.created");
	return signs == 2 || (signs == 1 && !keeps_most_tasks(before, after));
}
