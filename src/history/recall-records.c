/* The history of a folder of records is what it has now, and the records that were removed. */
#include "history/recall-records.h"

#include "git/ancestry.h"
#include "git/arrivals.h"
#include "history/recall-walk.h"
#include "memory/mention.h"
#include "memory/record.h"
#include "memory/supersede.h"

/* Of a status such as "Superseded by [7. Cache pages](0007-cache-pages.md)". */
static void add_successors(cJSON *fields, const struct record *record)
{
	g_autoptr(cJSON) numbers = cJSON_CreateArray();
	struct mention_scan scan = { slice_of(record->status), .path = record->path,
				     .record = record->kind };

	if (g_ascii_strncasecmp(record->status, "super", strlen("super")))
		return;
	for (const struct mention *mention; (mention = mention_next(&scan));)
		if (mention->kind == record->kind)
			cJSON_AddItemToArray(numbers, cJSON_CreateNumber((double)mention->first));
	if (numbers->child)
		cJSON_AddItemToObject(fields, SUPERSEDED_KEY, g_steal_pointer(&numbers));
}

static void add_record(struct history *history, const struct record *record, enum tier tier)
{
	g_autofree char *text = g_utf8_make_valid(slice_of_bytes(record->text).ptr,
						  (gssize)slice_of_bytes(record->text).len);
	struct wording *wording = g_new(struct wording, 1);
	struct past_entry *entry = g_new(struct past_entry, 1);

	*wording = (struct wording){ .title = g_strdup(record->title),
				     .date = g_strdup(record->date),
				     .number = record->number,
				     .unpacked = record_to_json(record),
				     .present = tier == TIER_ACTIVE };
	cJSON_AddStringToObject(wording->unpacked, "text", text);
	add_successors(wording->unpacked, record);
	*entry = (struct past_entry){ .history = history,
				      .tier = tier,
				      .number = record->number,
				      .text = wording,
				      .former_numbers = g_array_new(FALSE, FALSE, sizeof(long)),
				      .wordings = g_ptr_array_new_with_free_func(wording_free) };
	g_ptr_array_add(entry->wordings, wording);
	g_ptr_array_add(history->entries, entry);
}

/* Git takes one for deleted that was rewritten as it moved, and a copy that was joined. */
static bool is_still_there(const struct log *log, const struct record_name *name)
{
	return name->slug.len ? record_find(log, name->slug, NO_NUMBER)
			      : log_find(log, slice_number(name->digits));
}

static bool is_in_folder_of(const struct kind *kind, const char *path)
{
	g_autofree char *folder = record_folder(path);

	return g_strv_contains(kind->folders, folder);
}

GPtrArray *records_removed(struct project *project, const struct kind *kind, long number,
			   GError **err)
{
	g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
	g_autoptr(GPtrArray) deletions = ancestry_deletions(project->repo, kind->folders, err);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	const struct log *log;
	struct record_name name;

	if (!deletions || !project_log(project, kind, kind->path, &log, err))
		return NULL;
	for_each_ptr(const struct deletion, deletion, deletions) {
		if (!record_name_parse(slice_of(deletion->path), &name) ||
		    !is_in_folder_of(kind, deletion->path) ||
		    (number == NO_NUMBER ? is_still_there(log, &name)
					 : slice_number(name.digits) != number) ||
		    !g_hash_table_add(seen, deletion->path))
			continue;
		g_autofree char *parent = g_strconcat(deletion->commit.hex, "^", NULL);
		g_autoptr(GBytes) text = NULL;
		if (!object_read_at(project->repo, parent, deletion->path, &text, err))
			return NULL;
		g_ptr_array_add(records, record_new(kind, deletion->path, text));
	}
	return g_steal_pointer(&records);
}

static int highest_first(const void *left, const void *right)
{
	long a = (*(const struct past_entry *const *)left)->number,
	     b = (*(const struct past_entry *const *)right)->number;

	return a > b ? -1 : a < b;
}

struct history *history_of_records(struct project *project, const struct kind *kind, long depth,
				   GError **err)
{
	g_autoptr(GPtrArray) records = records_read(project, kind, G_MAXUINT, NULL, err);
	g_autoptr(GPtrArray) removed = records && depth != HISTORY_PRESENT
					       ? records_removed(project, kind, depth, err)
					       : g_ptr_array_new();

	if (!records || !removed)
		return NULL;
	struct history *history = history_new(kind, kind->path);
	for_each_ptr(const struct record, record, records)
		add_record(history, record, TIER_ACTIVE);
	for_each_ptr(const struct record, record, removed)
		add_record(history, record, TIER_DROPPED);
	g_ptr_array_sort(history->entries, highest_first);
	history->cut = depth != HISTORY_PRESENT && ancestry_is_cut(project->repo);
	return history;
}

/* Whether `path` is an earlier name of the record `known`, and not of a namesake in `log`. */
static bool is_name_of(const struct log *log, const char *path, const char *known)
{
	struct record_name then, now;

	if (!record_name_parse(slice_of(path), &then) ||
	    !record_name_parse(slice_of(known), &now) || !slice_equal(then.slug, now.slug))
		return false;
	long number = slice_number(then.digits);
	const struct entry *holder = record_find(log, then.slug, number);
	return number == slice_number(now.digits) ||
	       (then.slug.len && !(holder && holder->number == number));
}

/* Another record may have had the name of one without a slug. */
static bool find_by_title(struct repo *repo, const GArray *arrivals, const struct record *record,
			  struct object_id *birth, GError **err)
{
	struct slice title = record_identify(slice_of_bytes(record->text)).title;

	for (guint i = 0; title.len && !*birth->hex && i < arrivals->len; i++) {
		const struct arrival *arrival = &g_array_index(arrivals, struct arrival, i);
		g_autoptr(GBytes) text = NULL;
		if (!record_lacks_slug(arrival->path) ||
		    (arrival->from && record_id(slice_of(arrival->from)) > 0) ||
		    record_id(slice_of(arrival->path)) > record_id(slice_of(record->path)))
			continue;
		if (!object_read_at(repo, arrival->commit.hex, arrival->path, &text, err))
			return false;
		if (slice_equal(record_identify(slice_of_bytes(text)).title, title))
			*birth = arrival->commit;
	}
	return true;
}

bool record_find_birth(struct project *project, const struct record *record,
		       struct object_id *birth, GError **err)
{
	const struct kind *kind = record->kind;
	g_autoptr(GArray) arrivals = arrivals_in(project->repo, kind->folders, err);
	const char *path = record->path;
	const struct log *log;

	*birth = (struct object_id){ "" };
	if (!arrivals || !project_log(project, kind, kind->path, &log, err) ||
	    (record_lacks_slug(path) &&
	     !find_by_title(project->repo, arrivals, record, birth, err)))
		return false;
	for (guint i = 0; !*birth->hex && i < arrivals->len; i++) {
		const struct arrival *arrival = &g_array_index(arrivals, struct arrival, i);
		if (!is_name_of(log, arrival->path, path))
			continue;
		/* One that was made from the template has not been the template. */
		if (arrival->from && record_id(slice_of(arrival->from)) > 0)
			path = arrival->from;
		else
			*birth = arrival->commit;
	}
	return true;
}
