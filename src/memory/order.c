#include "memory/order.h"

#include "format/splice.h"
#include "format/yaml/lines.h"

static int in_log_order(const void *left, const void *right)
{
	const struct entry *a = *(const struct entry *const *)left,
			   *b = *(const struct entry *const *)right;
	int order = a->number < b->number ? -1 : a->number > b->number;

	return a->log->kind->newest_first ? -order : order;
}

static struct slice lines_of(const struct entry *entry)
{
	struct yml_lines lines = yml_lines_of(entry->node);
	size_t start = entry->node->index ? lines.lead : lines.line;

	while (entry->log->text.ptr[start] == '\n')
		start++;
	return slice_cut(entry->log->text, start, lines.end);
}

struct log *log_put_in_order(const struct log *log, bool archive, GError **err)
{
	g_autoptr(GPtrArray) places = g_ptr_array_new();
	g_autoptr(Splice) splice = splice_new(log->text);

	for (size_t i = 0; yml_is_block(archive ? log->archive : log->list) && i < log->count; i++)
		if (log->entries[i].number != NO_NUMBER && log->entries[i].archived == archive)
			g_ptr_array_add(places, &log->entries[i]);
	g_autoptr(GPtrArray) sorted = g_ptr_array_copy(places, NULL, NULL);
	g_ptr_array_sort(sorted, in_log_order);
	for (guint i = 0; i < places->len; i++) {
		struct slice place = lines_of(places->pdata[i]);
		size_t start = (size_t)(place.ptr - log->text.ptr);
		if (places->pdata[i] != sorted->pdata[i])
			splice_replace(splice, start, start + place.len,
				       lines_of(sorted->pdata[i]));
	}
	g_autoptr(GBytes) text = splice_is_empty(splice) ? NULL : splice_apply(splice);
	return text ? log_parse(log->kind, text, err) : log_share(log);
}
