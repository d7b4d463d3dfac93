#include "memory/compact.h"

#include "format/yaml/edit.h"
#include "format/yaml/lines.h"
#include "memory/todo.h"

static int newest_first(const void *left, const void *right)
{
	const struct entry *a = *(const struct entry *const *)left;
	const struct entry *b = *(const struct entry *const *)right;

	return a->number > b->number ? -1 : a->number < b->number;
}

/* The entries that count towards the limits, newest first. */
static GPtrArray *counted_entries(const struct log *log)
{
	GPtrArray *entries = g_ptr_array_new();
	bool backwards = log->md && todo_resolves_downwards(log);

	for (size_t i = 0; i < log->count; i++) {
		const struct entry *entry = &log->entries[backwards ? log->count - 1 - i : i];
		if (entry->block ? todo_section_of(entry->block) == TODO_RESOLVED &&
					   item_parse(entry->block).mark != ' '
				 : entry->number != NO_NUMBER || entry->archived)
			g_ptr_array_add(entries, (void *)entry);
	}
	if (log->yml)
		g_ptr_array_sort(entries, newest_first);
	return entries;
}

static bool is_full(const struct entry *entry)
{
	return entry->block
		       ? memchr(entry->block->content.ptr, '\n', entry->block->content.len) != NULL
		       : !entry->archived;
}

/*
 * Without the highest number, the next entry would take it again. An archive line with no number
 * could not be asked for from history.
 */
static bool may_be_dropped(const struct entry *entry)
{
	return !entry_awaits_review(entry) &&
	       (entry->number == NO_NUMBER ? !entry->archived
					   : entry->number < entry->log->highest);
}

bool compaction_may(const struct compaction *how, const struct entry *entry, enum fate fate)
{
	return !how->held || how->held(entry, fate, how->data);
}

enum fate *compact_plan(const struct log *log, const struct compaction *how)
{
	enum fate *fates = g_new0(enum fate, log->count + 1);

	if (!log->kind->compacts)
		return fates;
	g_autoptr(GPtrArray) entries = counted_entries(log);
	g_autoptr(GPtrArray) lines = g_ptr_array_new();
	size_t full = 0, archived = 0;
	for_each_ptr(struct entry, entry, entries) {
		if (is_full(entry) &&
		    (full < how->limits.full || !compaction_may(how, entry, FATE_ARCHIVED))) {
			full++;
			continue;
		}
		g_ptr_array_add(lines, entry);
		/* The lines that must stay take their places first. */
		archived += !may_be_dropped(entry);
	}
	for_each_ptr(const struct entry, entry, lines) {
		bool surplus = may_be_dropped(entry) && archived++ >= how->limits.archived;
		if (surplus && compaction_may(how, entry, FATE_DROPPED))
			fates[entry - log->entries] = FATE_DROPPED;
		else if (is_full(entry))
			fates[entry - log->entries] = FATE_ARCHIVED;
	}
	return fates;
}

bool compact_is_due(const struct log *log, const struct compaction *how)
{
	g_autofree enum fate *fates = compact_plan(log, how);

	for (size_t i = 0; i < log->count; i++)
		if (fates[i] != FATE_STAYS)
			return true;
	return false;
}

static char *summary_text(const struct entry *entry)
{
	g_autoptr(GString) text = g_string_new_len(entry->title.ptr, (gssize)entry->title.len);

	for (const char *const *key = entry->log->kind->title_keys; *key && !text->len; key++) {
		const struct yml_node *map = yml_get(entry->node, *key);
		for (size_t i = 0; yml_key_at(map, i); i++)
			g_string_append_printf(text, "%s%s: %s", i ? ", " : "",
					       slice_of(yml_string(yml_key_at(map, i))).ptr,
					       slice_of(yml_string(yml_at(map, i))).ptr);
	}
	return log_summarise(text->len ? slice_of_string(text) : slice_of("no summary"));
}

cJSON *compact_archive_item(const struct entry *entry)
{
	const struct kind *kind = entry->log->kind;
	g_autofree char *text = summary_text(entry);
	g_autoptr(GString) line = g_string_new(NULL);
	cJSON *item = cJSON_CreateObject();

	if (kind->archive_abbreviates)
		g_string_printf(line, "%s%ld", kind->abbreviation, entry->number);
	else
		g_string_printf(line, "%s %ld", kind->label, entry->number);
	if (!kind->archive_abbreviates && entry->date.len)
		g_string_append_printf(line, " (%.*s)", SLICE_ARGS(entry->date));
	g_string_append_printf(line, ": %s", text);
	cJSON_AddStringToObject(item, "summary", line->str);
	for (const char *const *key = kind->kept_keys; key && *key; key++)
		if (yml_get(entry->node, *key))
			cJSON_AddItemToObject(item, *key, yml_to_json(yml_get(entry->node, *key)));
	/* Readers of archived decisions expect an outcome. */
	if (log_archive_keeps(entry->log, "outcome") && !yml_get(entry->node, "outcome") &&
	    yml_get(entry->node, "choice"))
		cJSON_AddItemToObject(item, "outcome", yml_to_json(yml_get(entry->node, "choice")));
	return item;
}

bool archive_is_newest_first(const struct log *log)
{
	long previous = NO_NUMBER, rises = 0;

	for (const struct entry *entry = log->entries + log->full_count; entry < log_end(log);
	     entry++) {
		if (entry->number == NO_NUMBER)
			continue;
		if (previous != NO_NUMBER)
			rises += (entry->number > previous) - (entry->number < previous);
		previous = entry->number;
	}
	return rises ? rises < 0 : !log_archive_keeps(log, "number");
}

/* The comments that head an entry go where it goes; those above the first may be the list's. */
static struct slice comment_of(const struct entry *entry)
{
	if (!entry->node->index || !yml_is_block(entry->log->list))
		return slice_of("");
	struct yml_lines lines = yml_lines_of(entry->node);
	return slice_cut(entry->log->text, lines.lead, lines.line);
}

static void add_to_archive(struct yml_edit *edit, const struct log *log, GPtrArray *new_entries)
{
	const struct entry *old = log->entries + log->full_count;
	size_t count = log->count - log->full_count, passed = 0;
	bool descends = archive_is_newest_first(log);
	g_autofree size_t *places = g_new(size_t, new_entries->len + 1);

	/* From the newest end, each goes before the first that is older. */
	g_ptr_array_sort(new_entries, newest_first);
	for (guint i = 0; i < new_entries->len; i++) {
		const struct entry *entry = new_entries->pdata[i];
		while (passed < count &&
		       old[descends ? passed : count - 1 - passed].number > entry->number)
			passed++;
		places[i] = descends ? passed : count - passed;
	}
	for (guint step = 0; step < new_entries->len; step++) {
		guint i = descends ? step : new_entries->len - 1 - step;
		yml_edit_insert(edit, log->yml->root, ARCHIVE_KEY, places[i],
				compact_archive_item(new_entries->pdata[i]),
				comment_of(new_entries->pdata[i]));
	}
}

static GBytes *compact_yaml(const struct log *log, const enum fate *fates, GError **err)
{
	g_autoptr(YmlEdit) edit = yml_edit_new(log->yml);
	g_autoptr(GPtrArray) new_entries = g_ptr_array_new();

	for (size_t i = 0; i < log->count; i++) {
		if (fates[i] != FATE_STAYS)
			yml_edit_remove(edit, log->entries[i].node);
		if (fates[i] == FATE_ARCHIVED)
			g_ptr_array_add(new_entries, &log->entries[i]);
	}
	if (new_entries->len && !log->archive &&
	    !yml_is_null(yml_get(log->yml->root, ARCHIVE_KEY))) {
		error_refuse(err, "'" ARCHIVE_KEY "' is not a list");
		return NULL;
	}
	add_to_archive(edit, log, new_entries);
	return yml_edit_finish(edit, err);
}

static void shorten_item(struct splice *splice, const struct entry *entry)
{
	struct item item = item_parse(entry->block);
	size_t start = (size_t)(item.text.ptr - entry->log->text.ptr);
	const char *nested = item.is_struck ? NULL : memchr(item.text.ptr, '\n', item.text.len);

	/* Unstruck, the item's own words end where its first sub-item begins. */
	for (; nested; nested = memchr(nested + 1, '\n', (size_t)(item.note.ptr - nested - 1)))
		if (strchr("-*+\n", nested[1 + strspn(nested + 1, " \t")])) {
			item.text.len = (size_t)(nested - item.text.ptr);
			break;
		}
	g_autofree char *summary = log_summarise(item.text);
	/* The text may start on the line after its box or id. */
	size_t gap = start;
	while (g_ascii_isspace(entry->log->text.ptr[gap - 1]))
		gap--;
	g_autofree char *line = g_strconcat(gap < start ? " " : "", summary,
					    item.is_struck ? "~~" : "", "\n", NULL);
	splice_replace(splice, gap, entry->block->end, slice_of(line));
}

static GBytes *compact_items(const struct log *log, const enum fate *fates)
{
	g_autoptr(Splice) splice = splice_new(log->text);

	for (size_t i = 0; i < log->count; i++) {
		const struct md_block *block = log->entries[i].block;
		if (fates[i] == FATE_ARCHIVED)
			shorten_item(splice, &log->entries[i]);
		else if (fates[i] == FATE_DROPPED)
			splice_replace(splice, block->lead, block->end, slice_of(""));
	}
	g_autoptr(GBytes) plain = splice_apply(splice);
	return text_restore(slice_of_bytes(plain), log->form);
}

GBytes *compact_apply(const struct log *log, const enum fate *fates, GError **err)
{
	return log->yml ? compact_yaml(log, fates, err) : compact_items(log, fates);
}
