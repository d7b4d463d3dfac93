#include "memory/record-list.h"

#include "base/pattern.h"
#include "memory/record.h"

static char *valid_text(struct slice text)
{
	g_autofree char *line = slice_on_one_line(text);

	return g_utf8_make_valid(line, -1);
}

struct record *record_new(const struct kind *kind, const char *path, GBytes *text)
{
	struct record_summary summary = record_summarise(slice_of_bytes(text));
	struct record *record = g_new(struct record, 1);
	struct record_name name;

	record_name_parse(slice_of(path), &name);
	*record = (struct record){ kind,
				   slice_number(name.digits),
				   g_strdup(path),
				   kind_cite(kind, slice_number(name.digits)),
				   valid_text(summary.title.len ? summary.title : name.slug),
				   valid_text(summary.status),
				   valid_text(summary.date),
				   bytes_ref(text) };
	return record;
}

void record_free(struct record *record)
{
	g_free(record->path);
	g_free(record->name);
	g_free(record->title);
	g_free(record->status);
	g_free(record->date);
	g_bytes_unref(record->text);
	g_free(record);
}

struct record *record_read(struct project *project, const struct entry *entry, GError **err)
{
	g_autofree char *path = record_path(entry);
	GBytes *text;

	return snapshot_read_usable(project->files, path, &text, err)
		       ? record_new(entry->log->kind, path, text)
		       : NULL;
}

bool record_is_template(const struct entry *entry)
{
	static struct pattern template = { .source = "(?i)template|NNN|XXX" };

	return !entry->number && pattern_matches(&template, entry->title);
}

GPtrArray *records_read(struct project *project, const struct kind *kind, guint most, guint *total,
			GError **err)
{
	g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
	const struct log *log;
	guint count = 0;

	if (!project_log(project, kind, kind->path, &log, err))
		return NULL;
	for (size_t i = log->count; i--;) {
		if (record_is_template(&log->entries[i]) || count++ >= most)
			continue;
		struct record *record = record_read(project, &log->entries[i], err);
		if (!record)
			return NULL;
		g_ptr_array_add(records, record);
	}
	if (total)
		*total = count;
	return g_steal_pointer(&records);
}

cJSON *record_to_json(const struct record *record)
{
	cJSON *json = JSON_OF({ "kind", record->kind->name }, { "name", record->name },
			      { "path", record->path }, { "title", record->title });

	json_add_number(json, "number", record->number);
	json_add_nonempty(json, "status", record->status);
	json_add_nonempty(json, "date", record->date);
	return json;
}
