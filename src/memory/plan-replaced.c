#include "memory/plan-replaced.h"

#include "memory/fingerprint.h"

static bool differs_at(const struct log *a, const struct log *b, const char *path)
{
	return value_shape(yml_find(a->yml->root, path)) !=
	       value_shape(yml_find(b->yml->root, path));
}

static bool keeps_most_tasks(const struct log *before, const struct log *after)
{
	g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
	size_t kept = 0;

	for (const struct entry *task = after->entries; task < log_end(after); task++)
		g_hash_table_add(names, GSIZE_TO_POINTER(entry_print(task, PRINT_HEADLINE)));
	for (const struct entry *task = before->entries; task < log_end(before); task++)
		kept += g_hash_table_contains(names,
					      GSIZE_TO_POINTER(entry_print(task, PRINT_HEADLINE)));
	/* A new plan starts with no tasks. */
	return (after->count || !before->count) && 2 * kept >= MIN(before->count, after->count);
}

/* Any one of these signs can be an edit. */
bool plan_was_replaced(const struct log *before, const struct log *after)
{
	if (before->kind->id != KIND_PLAN || !before->yml->root || !after->yml->root)
		return false;
	int signs = differs_at(before, after, "header.title") +
		    differs_at(before, after, "header.created");
	bool has_other_aim = differs_at(before, after, "what") && differs_at(before, after, "why");
	/* Many a plan has the tasks "Design" and "Implement". */
	return signs == 2 || (signs == 1 && (has_other_aim || !keeps_most_tasks(before, after)));
}
