#include "edit/todo.h"

#include "base/day.h"
#include "base/pattern.h"
#include "edit/add.h"
#include "memory/conform.h"
#include "memory/item-edit.h"
#include "memory/todo.h"
#include "renumber/rank.h"

#define TODO (&kinds[KIND_TODO])
#define CANDIDATES_SHOWN 5

const char *const todo_titles[TODO_SECTIONS] = { "⇶ Critical", "⇉ Degraded", "→ Normal",
						 "⇢ Annoying", "Resolved" };

cJSON *todo_describe(const struct entry *item)
{
	struct slice tag = item_parse(item->block).tag;
	bool numbered = item->number != NO_NUMBER;
	g_autofree char *id = numbered ? kind_cite(TODO, item->number) : slice_dup(tag);
	cJSON *json = cJSON_CreateObject();

	json_add_number(json, "number", item->number);
	json_add_nonempty(json, "id", id);
	cJSON_AddStringToObject(json, "severity", todo_section_names[todo_state(item)]);
	json_add_slice(json, "text", item->title);
	cJSON_AddNumberToObject(json, "line", item->block->line);
	return json;
}

/* The first heading of that section, or with `or_later` of one that should follow it. */
static const struct md_block *find_heading(const struct md_doc *doc, enum todo_section section,
					   bool or_later)
{
	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		enum todo_section found =
			block->kind == MD_HEADING ? todo_place_of(block) : TODO_UNKNOWN;
		if (found == section || (or_later && found > section && found != TODO_UNKNOWN))
			return block;
	}
	return NULL;
}

/* Plain bullets need no "Normal": the first open list serves, or else the last open heading. */
static bool find_list(const struct log *log, enum todo_section section, bool is_plain,
		      const struct md_block **heading)
{
	*heading = find_heading(log->md, section, false);
	if (section != TODO_NORMAL || !is_plain)
		return *heading;
	for (const struct md_block *block = log->md->blocks;
	     block < log->md->blocks + log->md->count; block++) {
		if (todo_place_of(block) != TODO_UNKNOWN)
			continue;
		if (block->kind == MD_ITEM)
			return true;
		if (block->kind == MD_HEADING)
			*heading = block;
	}
	return *heading;
}

static GBytes *with_heading(const struct md_doc *doc, enum todo_section section, bool is_plain)
{
	const struct md_block *model = find_heading(doc, TODO_CRITICAL, true);

	if (!doc->count)
		return heading_insert(doc, NULL, 1, "TODO");
	return heading_insert(doc, find_heading(doc, section, true), model ? model->level : 2,
			      is_plain && section == TODO_RESOLVED ? "Done" : todo_titles[section]);
}

/* Also the proof that it stands where it should, as an item of its own. */
static cJSON *read_back(struct transaction *transaction, const char *path,
			enum todo_section section, const char *content, GError **err)
{
	g_autoptr(Log) log = transaction_read(transaction, TODO, path, err);

	for (size_t i = log ? log->count : 0; i--;)
		if (todo_state(&log->entries[i]) == section &&
		    slice_equal(log->entries[i].block->content, slice_of(content)))
			return todo_describe(&log->entries[i]);
	if (log)
		error_refuse(err, "in '%s' the item would run together with the text round it",
			     path);
	return NULL;
}

/* Makes the file and the heading, one at a time, if they are missing. */
static cJSON *put_item(struct transaction *transaction, const char *path, enum todo_section section,
		       const char *content, bool is_plain, GError **err)
{
	bool on_top = section == TODO_RESOLVED && !project_has_entities(transaction->project);

	for (int tries = 0; tries < 3; tries++) {
		g_autoptr(Log) log = transaction_read(transaction, TODO, path, err);
		if (!log)
			return NULL;
		const struct md_block *heading;
		bool found = find_list(log, section, is_plain, &heading);
		transaction_put(transaction, path,
				found ? item_insert(log->md, heading, content, on_top)
				      : with_heading(log->md, section, is_plain));
		if (found)
			break;
	}
	return read_back(transaction, path, section, content, err);
}

/* An entity's `order` is the place of its row in its section, from 1. */
static size_t next_place(const struct log *log, enum todo_section section)
{
	size_t counts[TODO_SECTIONS] = { 0 };

	todo_count(log, counts);
	return counts[section] + 1;
}

static char *create_entity(struct transaction *transaction, const struct log *log,
			   enum todo_section severity, const char *text)
{
	g_autoptr(cJSON) record = cJSON_CreateObject();

	cJSON_AddStringToObject(record, "severity", todo_section_names[severity]);
	cJSON_AddStringToObject(record, "status", "open");
	cJSON_AddStringToObject(record, "description", text);
	cJSON *mirror = cJSON_Duplicate(record, true);
	cJSON *reconciliation = cJSON_AddObjectToObject(record, "reconciliation");
	cJSON_AddStringToObject(reconciliation, "schema_version", "agentera.todoReconciliation.v1");
	cJSON_AddTrueToObject(mirror, "present");
	cJSON_AddItemToObject(reconciliation, "public", mirror);
	cJSON_AddNumberToObject(mirror, "order", (double)next_place(log, severity));
	return record_create_entity(transaction, ENTITY_TODO, record);
}

/* A file that has items and no numbers may have dropped some, which must not be used again. */
static bool takes_numbers(const struct log *log)
{
	for (const struct entry *item = log->entries; item < log_end(log); item++)
		if (todo_state(item) != TODO_UNKNOWN)
			return log->highest != NO_NUMBER;
	return true;
}

cJSON *todo_add(struct transaction *transaction, enum todo_section severity, const char *type,
		const char *text, GError **err)
{
	const char *path;
	g_autoptr(Log) log = transaction_read_kind(transaction, KIND_TODO, &path, err);
	g_autofree char *words = item_words(text);
	g_autofree char *body = type ? g_strdup_printf("[%s] %s", type, words) : g_strdup(words);
	g_autofree char *named = NULL;

	if (!log || (!*words && !error_refuse(err, "an item needs some text")))
		return NULL;
	if (project_has_entities(transaction->project)) {
		g_autofree char *id = create_entity(transaction, log, severity, body);
		named = g_strdup_printf("[id:%s] %s", id, body);
	} else if (takes_numbers(log)) {
		long number = next_free_number(transaction->repo, log, path, err);
		if (number == NO_NUMBER)
			return NULL;
		named = g_strdup_printf("%s%ld: %s", TODO->abbreviation, number, body);
	} else {
		named = g_strdup(body);
	}
	g_autofree char *content = g_strconcat(log->is_plain ? "" : "[ ] ", named, NULL);
	return put_item(transaction, path, severity, content, log->is_plain, err);
}

static char *folded(struct slice text)
{
	g_autofree char *string = slice_dup(text);
	g_autofree char *words = item_words(string);

	return g_utf8_casefold(words, -1);
}

enum lookup { BY_NAME, BY_WORDS_IF_OPEN, BY_WORDS, WAYS };

static bool answers_to(const struct entry *item, const char *which, enum lookup way)
{
	static struct pattern number = { .source = "(?i)^(?:ISS-|#)?(\\d{1,9})$" };
	enum todo_section state = todo_state(item);
	struct match match;

	if (pattern_find(&number, slice_of(which), 0, &match))
		return item->number == slice_number(match.group[1]);
	if (way == BY_NAME)
		return slice_equal(item_parse(item->block).tag, slice_of(which));
	if (state == TODO_UNKNOWN || (way == BY_WORDS_IF_OPEN && state == TODO_RESOLVED))
		return false;
	g_autofree char *text = folded(item_parse(item->block).core);
	g_autofree char *sought = folded(slice_of(which));
	return strstr(text, sought);
}

static const struct entry *find_item(const struct log *log, const char *which, GError **err)
{
	g_autoptr(GPtrArray) found = g_ptr_array_new();

	for (enum lookup way = 0; way < WAYS && !found->len && !is_blank_text(which); way++)
		for (const struct entry *item = log->entries; item < log_end(log); item++)
			if (answers_to(item, which, way))
				g_ptr_array_add(found, (void *)item);
	if (found->len == 1)
		return found->pdata[0];
	if (found->len) {
		error_refuse(err, "%u items match '%s'", found->len, which);
	} else {
		error_refuse(err, "no item matches '%s'", which);
		error_hint(err, "'git agentera todo list' shows them");
	}
	for (guint i = 0; i < MIN(found->len, CANDIDATES_SHOWN); i++) {
		const struct entry *item = found->pdata[i];
		g_autofree char *summary = log_summarise(item_parse(item->block).core);
		error_hint(err, "line %u: %s", item->block->line, summary);
	}
	return NULL;
}

static bool is_bare(const struct entry *item)
{
	return item->log->is_plain && !item_parse(item->block).mark;
}

/* As the newest resolved item is; and if there is none, as the convention has it. */
static bool strikes_out(const struct log *log)
{
	for (const struct entry *item = log->entries; item < log_end(log); item++)
		if (todo_state(item) == TODO_RESOLVED)
			return item_parse(item->block).is_struck;
	return !log->is_plain;
}

/* The strike and the note end with the item's first paragraph. */
static char *resolved_content(const struct entry *entry, const char *note)
{
	static struct pattern paragraph_end = {
		.source = "\\s*\\n\\s*?(?:\\n|[-*+] |\\d+[.)] |```|~~~)|\\z"
	};
	struct slice core = item_parse(entry->block).core;
	struct match match = { .start = core.len };

	pattern_find(&paragraph_end, core, 0, &match);
	const char *strike =
		strikes_out(entry->log) && !memmem(core.ptr, core.len, "~~", 2) ? "~~" : "";
	return g_strdup_printf("%s%s%.*s%s · %s%.*s", is_bare(entry) ? "" : "[x] ", strike,
			       (int)match.start, core.ptr, strike, note,
			       SLICE_ARGS(slice_cut(core, match.start, core.len)));
}

/* The note goes only if it says no more than when or where the item was resolved. */
static char *reopened_content(const struct entry *entry)
{
	static struct pattern stamp = { .source = "(?m) · resolved (?:in [0-9a-f]+|[-\\d]{10})$" };
	struct item item = item_parse(entry->block);
	GString *content = g_string_new(is_bare(entry) ? "" : "[ ] ");
	struct match match;

	string_add(content, item.core);
	string_add(content, item.note);
	if (pattern_find(&stamp, slice_of_string(content), 0, &match))
		g_string_erase(content, (gssize)match.start, (gssize)(match.end - match.start));
	return g_string_free(content, FALSE);
}

static bool mirror_in_entity(struct transaction *transaction, const struct entry *item,
			     enum todo_section to, const char *note, GError **err)
{
	g_autofree char *id = slice_dup(item_parse(item->block).tag);
	g_autofree char *path = entity_is_id(id) ? entity_path(ENTITY_TODO, id) : NULL;
	const char *const changes[][2] = {
		{ "status", to == TODO_RESOLVED ? "resolved" : "open" },
		{ "severity", to == TODO_RESOLVED ? NULL : todo_section_names[to] },
	};
	GBytes *text = NULL;

	if (path && project_has_entities(transaction->project) &&
	    !snapshot_read(transaction->files, path, &text, err))
		return false;
	g_autoptr(Entity) entity = text ? entity_parse(transaction->repo, path, text, err) : NULL;
	if (!entity)
		return !text;
	if (to == TODO_RESOLVED && g_utf8_strlen(note, -1) > ENTITY_REASON_LIMIT)
		return error_refuse(err, "the note is over %d characters", ENTITY_REASON_LIMIT);
	g_autoptr(YmlEdit) edit = yml_edit_new(entity->doc);
	const struct yml_node *mirror = yml_find(entity->record, "reconciliation.public");
	for (size_t i = 0; i < G_N_ELEMENTS(changes) && changes[i][1]; i++) {
		yml_edit_set(edit, entity->record, changes[i][0],
			     cJSON_CreateString(changes[i][1]));
		if (yml_get(mirror, changes[i][0]))
			yml_edit_set(edit, mirror, changes[i][0],
				     cJSON_CreateString(changes[i][1]));
	}
	if (yml_get(mirror, "order") && todo_state(item) != to)
		yml_edit_set(edit, mirror, "order",
			     cJSON_CreateNumber((double)next_place(item->log, to)));
	if ((to == TODO_RESOLVED) != (todo_state(item) == TODO_RESOLVED))
		yml_edit_set(edit, entity->record, "lifecycle",
			     JSON_OF({ "operation", to == TODO_RESOLVED ? "resolve" : "reopen" },
				     { "reason", to == TODO_RESOLVED ? note : "reopened" },
				     { "date", day_format(day_today()).text }));
	return transaction_apply(transaction, path, edit, err);
}

static char *content_for(const struct entry *item, enum todo_section to, const char *note,
			 bool has_entities)
{
	struct item parts = item_parse(item->block);

	/* The row's text is its entity's description, so the note goes to the entity. */
	if (to == TODO_RESOLVED && has_entities && todo_is_entity_row(&parts))
		return g_strdup_printf("[x] %.*s%.*s", SLICE_ARGS(parts.core),
				       SLICE_ARGS(parts.note));
	if (to == TODO_RESOLVED && todo_state(item) != TODO_RESOLVED)
		return resolved_content(item, note);
	if (to != TODO_RESOLVED && todo_state(item) == TODO_RESOLVED)
		return reopened_content(item);
	return slice_dup(item->block->content);
}

cJSON *todo_move(struct transaction *transaction, const char *which, enum todo_section to,
		 const char *note, GError **err)
{
	const char *path = layout_path(transaction->project->layout, KIND_TODO, err);
	/* Rows that were resolved earlier take their places first. */
	g_autoptr(Log) log = path && conform_file(transaction->project, path, err)
				     ? transaction_read(transaction, TODO, path, err)
				     : NULL;
	const struct entry *item = log ? find_item(log, which, err) : NULL;

	if (!item)
		return NULL;
	g_autofree char *text = log_summarise(item_parse(item->block).core);
	if (todo_state(item) == to &&
	    (todo_place_of(item->block) == to || (to == TODO_NORMAL && item->log->is_plain))) {
		error_refuse(err, "'%s' is %s already", text, todo_section_names[to]);
		return NULL;
	}
	g_autofree char *content =
		content_for(item, to, note, project_has_entities(transaction->project));
	transaction_put(transaction, path, item_remove(log->md, item->block));
	g_autoptr(cJSON) moved = put_item(transaction, path, to, content, log->is_plain, err);
	if (!moved || !mirror_in_entity(transaction, item, to, note, err) ||
	    (to == TODO_RESOLVED && !project_has_entities(transaction->project) &&
	     !transaction_compact(transaction, TODO, path, err)))
		return NULL;
	return g_steal_pointer(&moved);
}
