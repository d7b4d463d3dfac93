/* The history of a folder of records is what it has now: nothing is compacted there. */
#include "history/recall-walk.h"
#include "memory/mention.h"
#include "memory/record-list.h"
#include "memory/supersede.h"

/* Of a status such as "Superseded by [7. Cache pages](0007-cache-pages.md)". */
static void add_successors(cJSON *fields, const struct record *record)
{
	g_autoptr(GPtrArray) own_kind = g_ptr_array_new();
	g_autoptr(cJSON) numbers = cJSON_CreateArray();
	struct mention_scan scan = { slice_of(record->status), own_kind, .path = record->path };

	g_ptr_array_add(own_kind, (void *)record->kind);
	if (g_ascii_strncasecmp(record->status, "super", strlen("super")))
		return;
	for (const struct mention *mention; (mention = mention_next(&scan));)
		if (mention->kind == record->kind)
			cJSON_AddItemToArray(numbers, cJSON_CreateNumber((double)mention->first));
	if (numbers->child)
		cJSON_AddItemToObject(fields, SUPERSEDED_KEY, g_steal_pointer(&numbers));
}

static void add_record(struct history *history, const struct record *record)
{
	g_autofree char *text = g_utf8_make_valid(slice_of_bytes(record->text).ptr,
						  (gssize)slice_of_bytes(record->text).len);
	struct wording *wording = g_new(struct wording, 1);
	struct past_entry *entry = g_new(struct past_entry, 1);

	*wording = (struct wording){ .title = g_strdup(record->title),
				     .date = g_strdup(record->date),
				     .number = record->number,
				     .unpacked = record_to_json(record),
				     .present = true };
	cJSON_AddStringToObject(wording->unpacked, "text", text);
	add_successors(wording->unpacked, record);
	*entry = (struct past_entry){ .history = history,
				      .number = record->number,
				      .text = wording,
				      .former_numbers = g_array_new(FALSE, FALSE, sizeof(long)),
				      .wordings = g_ptr_array_new_with_free_func(wording_free) };
	g_ptr_array_add(entry->wordings, wording);
	g_ptr_array_add(history->entries, entry);
}

struct history *history_of_records(struct project *project, const struct kind *kind, GError **err)
{
	g_autoptr(GPtrArray) records = records_read(project, kind, G_MAXUINT, NULL, err);
	struct history *history = records ? history_new(kind, kind->path) : NULL;

	for (guint i = 0; records && i < records->len; i++)
		add_record(history, records->pdata[i]);
	return history;
}
