#include "cli/record-page.h"

#include "cli/cli.h"
#include "cli/show-page.h"
#include "git/ancestry.h"
#include "history/mention-search.h"
#include "history/recall-records.h"
#include "memory/record.h"

#define MARGIN 2

static void render_line(struct page *page, const struct record *record)
{
	page_add(page, INK_YELLOW, "%s", record->name);
	if (*record->date)
		page_add(page, INK_DIM, " · %s", record->date);
	if (*record->status)
		page_add(page, INK_CYAN, " · %s", record->status);
	page_add(page, INK_DIM, " · ");
	page_add(page, INK_PLAIN, "%s", record->title);
	page_end_line(page);
}

static GPtrArray *find_records(struct project *project, const struct kind *kind, long number,
			       bool *is_removed, GError **err)
{
	g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
	g_autofree char *name = kind_cite(kind, number);
	const struct log *log;

	if (!project_log(project, kind, kind->path, &log, err))
		return NULL;
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
		struct record *record =
			entry->number == number ? record_read(project, entry, err) : NULL;
		if (*err)
			return NULL;
		if (record)
			g_ptr_array_add(records, record);
		if (record && !record_check_text(record->text, record->path, err))
			return NULL;
	}
	if ((*is_removed = !records->len)) {
		g_ptr_array_unref(records);
		if (!(records = records_removed(project, kind, number, err)))
			return NULL;
	}
	return records->len || error_refuse(err, "there is no %s", name) ? g_steal_pointer(&records)
									 : NULL;
}

/* NULL, with no error, for one that is not committed. */
static struct commit *find_recording(struct project *project, const struct record *record,
				     GError **err)
{
	struct object_id birth;

	return record_find_birth(project, record, &birth, err) && *birth.hex
		       ? commit_read(project->repo, birth.hex, err)
		       : NULL;
}

static bool render_record(struct page *page, struct project *project, const struct record *record,
			  bool is_removed, GError **err)
{
	g_autofree char *text = slice_dup(slice_trim(slice_of_bytes(record->text)));
	g_autoptr(Commit) recorded = find_recording(project, record, err);
	g_autofree char *origin =
		recorded ? recording_describe(recorded, ancestry_is_cut(project->repo)) : NULL;

	render_line(page, record);
	page_add(page, INK_DIM, "%s%s", record->path, is_removed ? " · removed" : "");
	page_end_line(page);
	if (origin) {
		page_add(page, INK_DIM, "%s", origin);
		page_end_line(page);
	}
	page_end_line(page);
	page_wrap(page, INK_PLAIN, MARGIN, text);
	page_end_line(page);
	return !*err;
}

static bool print_as_json(struct project *project, const GPtrArray *records, bool is_removed,
			  const GPtrArray *mentions, GError **err)
{
	const struct record *first = records->pdata[0];
	g_autoptr(cJSON) json = record_to_json(first);
	cJSON *namesakes = cJSON_AddArrayToObject(json, "namesakes");
	g_autoptr(Commit) recorded = find_recording(project, first, err);

	if (*err)
		return false;
	cJSON_AddItemToObject(json, "recorded", recording_to_json(recorded));
	cJSON_AddBoolToObject(json, "shallow", ancestry_is_cut(project->repo));
	cJSON_AddBoolToObject(json, "removed", is_removed);
	json_add_slice(json, "text", slice_of_bytes(first->text));
	cJSON_AddItemToObject(json, "mentions", mentions_to_json(mentions));
	for (guint i = 1; i < records->len; i++)
		cJSON_AddItemToArray(namesakes, record_to_json(records->pdata[i]));
	cli_print_json(json);
	return true;
}

int record_show(struct project *project, const struct kind *kind, long number, bool json)
{
	g_autoptr(GError) err = NULL;
	bool is_removed;
	g_autoptr(GPtrArray) records = find_records(project, kind, number, &is_removed, &err);
	struct mention_query query = { kind,
				       records ? ((struct record *)records->pdata[0])->path : NULL,
				       .number = number };
	g_autoptr(GPtrArray) mentions = records ? mentions_find(project, &query, &err) : NULL;
	g_autoptr(Page) page = page_new_unbounded();

	if (!mentions)
		return cli_fail(err);
	if (json)
		return print_as_json(project, records, is_removed, mentions, &err) ? 0
										   : cli_fail(err);
	for_each_ptr(const struct record, record, records)
		if (!render_record(page, project, record, is_removed, &err))
			return cli_fail(err);
	mentions_render(page, mentions);
	cli_print_page(page, project->repo);
	return 0;
}
