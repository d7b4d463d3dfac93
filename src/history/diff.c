#include "history/diff.h"

#include "format/yaml/emit.h"
#include "memory/entity.h"
#include "memory/pairing.h"
#include "memory/record-kind.h"
#include "memory/record-list.h"
#include "memory/record.h"

enum { BEFORE, AFTER };

const char *const happening_names[] = { "added",    "changed", "renumbered", "archived",
					"restored", "dropped", "removed" };

struct comparison {
	struct project *sides[2];
	GPtrArray *differences, *faults;
};

static void difference_free(void *data)
{
	struct difference *difference = data;

	g_free(difference->path);
	g_free(difference->id);
	g_free(difference->title);
	cJSON_Delete(difference->added);
	g_ptr_array_unref(difference->changes);
	g_free(difference);
}

/* Takes over `changes`, which may be NULL. */
static struct difference *add(struct comparison *comparison, enum happening what,
			      const struct stored_log *stored_log, const struct entry *entry,
			      GPtrArray *changes)
{
	const struct kind *kind = stored_log->log->kind;
	const char *id = entry ? stored_log_id(stored_log, entry) : NULL;
	struct difference difference = {
		.what = what,
		.kind = kind,
		.path = id ? g_path_get_dirname(entity_kinds[entity_kind_for(kind)].folder)
			   : g_strdup(stored_log->path),
		.number = entry ? entry->number : NO_NUMBER,
		.former_number = NO_NUMBER,
		.id = g_strdup(id),
		.title = entry ? entry_headline(entry) : NULL,
		.added = entry && what == ENTRY_ADDED ? entry_to_json(entry) : NULL,
		.changes = changes ? changes : g_ptr_array_new(),
	};
	struct difference *added = g_memdup2(&difference, sizeof(difference));

	g_ptr_array_add(comparison->differences, added);
	return added;
}

/* Between an entry and its archive line, only what both have can be said to have changed. */
static void keep_shared(cJSON *fields, const cJSON *other)
{
	for (cJSON *field = fields->child, *next; field; field = next) {
		next = field->next;
		if (!json_member(other, field->string))
			cJSON_Delete(cJSON_DetachItemViaPointer(fields, field));
	}
}

static GPtrArray *changed_fields(const struct entry *before, const struct entry *after)
{
	g_autoptr(cJSON) old = entry_to_json(before);
	g_autoptr(cJSON) new = entry_to_json(after);

	cJSON_DeleteItemFromObjectCaseSensitive(old, "number");
	cJSON_DeleteItemFromObjectCaseSensitive(new, "number");
	if (before->archived != after->archived) {
		keep_shared(old, new);
		keep_shared(new, old);
	}
	return fields_diff(old, new);
}

static void compare_entry(struct comparison *comparison, const struct stored_log *stored_log,
			  const struct entry *before, const struct entry *after)
{
	g_autoptr(GPtrArray) changes = changed_fields(before, after);
	bool moved = before->number != after->number && before->number != NO_NUMBER;
	enum happening what = moved ? ENTRY_RENUMBERED : ENTRY_CHANGED;

	if (before->archived != after->archived)
		what = after->archived ? ENTRY_ARCHIVED : ENTRY_RESTORED;
	if (what == ENTRY_CHANGED && !changes->len && before->number == after->number)
		return;
	add(comparison, what, stored_log, after, g_steal_pointer(&changes))->former_number =
		moved ? before->number : NO_NUMBER;
}

/* An id says which entity is which, whatever they hold. */
static void pair_by_id(struct pairing *pairing, struct stored_log *const sides[2])
{
	g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);

	for (size_t i = 0; i < pairing->before->count; i++) {
		g_hash_table_insert(
			by_id, (char *)stored_log_id(sides[BEFORE], &pairing->before->entries[i]),
			&pairing->before->entries[i]);
		pairing->successors[i] = NULL;
	}
	for (size_t i = 0; i < pairing->after->count; i++) {
		const struct entry *before = g_hash_table_lookup(
			by_id, stored_log_id(sides[AFTER], &pairing->after->entries[i]));
		pairing->predecessors[i] = before;
		if (before)
			pairing->successors[before - pairing->before->entries] =
				&pairing->after->entries[i];
	}
}

static void compare_entries(struct comparison *comparison, struct stored_log *const sides[2])
{
	g_autoptr(Pairing) pairing = pairing_find(sides[BEFORE]->log, sides[AFTER]->log);

	if (sides[BEFORE]->entities && sides[AFTER]->entities)
		pair_by_id(pairing, sides);
	for_each_ptr(const struct entry, after, sides[AFTER]->newest)
		if (pairing_predecessor(pairing, after))
			compare_entry(comparison, sides[AFTER], pairing_predecessor(pairing, after),
				      after);
		else
			add(comparison, ENTRY_ADDED, sides[AFTER], after, NULL);
	for_each_ptr(const struct entry, before, sides[BEFORE]->newest) {
		bool compacted = before->archived || (before->number != NO_NUMBER &&
						      before->number < sides[AFTER]->log->floor);
		if (!pairing_successor(pairing, before))
			add(comparison, compacted ? ENTRY_DROPPED : ENTRY_REMOVED, sides[BEFORE],
			    before, NULL);
	}
}

/* The blocks that are no entries, as a list under each heading. */
static cJSON *prose_of(const struct log *log)
{
	g_autoptr(GHashTable) lists = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	cJSON *prose = cJSON_CreateObject();

	for (const struct md_block *block = log->md->blocks;
	     block < log->md->blocks + log->md->count; block++) {
		if (block->kind == MD_HEADING ||
		    (block->kind == MD_ITEM && log->kind->format == FORMAT_ITEMS))
			continue;
		g_autofree char *heading =
			block->parent ? slice_dup(block->parent->content) : g_strdup("text");
		g_autofree char *text = slice_dup(slice_trim(block->content));
		cJSON *list = g_hash_table_lookup(lists, heading);
		if (!list)
			g_hash_table_insert(lists, g_strdup(heading),
					    list = cJSON_AddArrayToObject(prose, heading));
		cJSON_AddItemToArray(list, cJSON_CreateString(text));
	}
	return prose;
}

static cJSON *rest_of(const struct log *log)
{
	if (log->md)
		return prose_of(log);
	cJSON *rest = log->yml->root ? yml_to_json(log->yml->root) : cJSON_CreateObject();
	if (log->list)
		cJSON_DeleteItemFromObjectCaseSensitive(rest, log->kind->list_key);
	if (log->archive)
		cJSON_DeleteItemFromObjectCaseSensitive(rest, ARCHIVE_KEY);
	return rest;
}

static void compare_rest(struct comparison *comparison, struct stored_log *const sides[2])
{
	g_autoptr(cJSON) old = rest_of(sides[BEFORE]->log);
	g_autoptr(cJSON) new = rest_of(sides[AFTER]->log);

	if (fields_equal(old, new))
		return;
	if (sides[BEFORE]->form == STORED_ABSENT)
		add(comparison, ENTRY_ADDED, sides[AFTER], NULL, NULL);
	else if (sides[AFTER]->form == STORED_ABSENT)
		add(comparison, ENTRY_REMOVED, sides[BEFORE], NULL, NULL);
	else
		add(comparison, ENTRY_CHANGED, sides[AFTER], NULL, fields_diff(old, new));
}

static struct stored_log *load(struct comparison *comparison, int side, const struct kind *kind,
			       const char *path)
{
	GError *fault = NULL;
	struct stored_log *stored_log =
		stored_log_load(comparison->sides[side], kind, path, NULL, &fault);

	if (!stored_log)
		g_ptr_array_add(comparison->faults, fault);
	return stored_log;
}

static void compare_file(struct comparison *comparison, const struct kind *kind, const char *path)
{
	g_autoptr(StoredLog) after = load(comparison, AFTER, kind, path);
	g_autoptr(StoredLog) before = after ? load(comparison, BEFORE, kind, path) : NULL;
	struct stored_log *const sides[] = { before, after };

	if (!before)
		return;
	compare_rest(comparison, sides);
	compare_entries(comparison, sides);
}

/* Those that a log holds are compared as its entries. */
static bool is_in_log(const char *path)
{
	enum entity_kind_id kind = entity_kind_at(path);

	return kind != ENTITY_KINDS && kind != ENTITY_PLAN &&
	       entity_replaces(&kinds[entity_kinds[kind].kind]);
}

static bool compare_many(struct comparison *comparison, const struct kind *kind, GError **err)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (int side = AFTER; side >= BEFORE; side--) {
		const struct project *project = comparison->sides[side];
		g_autoptr(GPtrArray) paths =
			layout_list_kind(project->layout, kind->id, project->files, err);
		if (!paths)
			return false;
		for_each_ptr(const char, path, paths) {
			bool same = false;
			if (!g_hash_table_add(seen, g_strdup(path)) || is_in_log(path))
				continue;
			snapshot_same(comparison->sides[BEFORE]->files,
				      comparison->sides[AFTER]->files, path, &same, NULL);
			if (!same)
				compare_file(comparison, kind, path);
		}
	}
	return true;
}

static cJSON *fields_of_record(const struct record *record)
{
	cJSON *fields = JSON_OF({ "title", record->title });
	g_autoptr(GBytes) text = record_renumber(record->text, record->number, 0);

	json_add_nonempty(fields, "status", record->status);
	json_add_slice(fields, "text", slice_of_bytes(text));
	return fields;
}

static bool compare_record(struct comparison *comparison, const struct entry *const entry[2],
			   GError **err)
{
	g_autoptr(Record) old =
		entry[BEFORE] ? record_read(comparison->sides[BEFORE], entry[BEFORE], err) : NULL;
	g_autoptr(Record) new = entry[AFTER] && !*err
					? record_read(comparison->sides[AFTER], entry[AFTER], err)
					: NULL;
	const struct record *last = new ? new : old;

	if (*err)
		return false;
	g_autoptr(cJSON) before = old ? fields_of_record(old) : NULL,
			 after = new ? fields_of_record(new) : NULL;
	bool has_moved = old && new && old->number != new->number;
	GPtrArray *fields = before && after ? fields_diff(before, after) : g_ptr_array_new();
	struct difference difference = { !old        ? ENTRY_ADDED
					 : !new      ? ENTRY_REMOVED
					 : has_moved ? ENTRY_RENUMBERED
						     : ENTRY_CHANGED,
					 last->kind,
					 g_strdup(last->kind->path),
					 last->number,
					 has_moved ? old->number : NO_NUMBER,
					 NULL,
					 g_strdup(last->title),
					 old ? NULL : record_to_json(new),
					 fields };
	g_ptr_array_add(comparison->differences, g_memdup2(&difference, sizeof(difference)));
	return true;
}

static bool compare_records(struct comparison *comparison, const struct kind *kind, GError **err)
{
	const struct log *old, *new;

	if (!project_log(comparison->sides[BEFORE], kind, kind->path, &old, err) ||
	    !project_log(comparison->sides[AFTER], kind, kind->path, &new, err))
		return false;
	g_autoptr(Pairing) pairing = pairing_find(old, new);
	for (const struct entry *entry = old->entries; entry < log_end(old); entry++)
		if (!pairing_successor(pairing, entry) &&
		    !compare_record(comparison, (const struct entry *[]){ entry, NULL }, err))
			return false;
	for (const struct entry *entry = new->entries; entry < log_end(new); entry++) {
		g_autofree char *path = record_path(entry);
		bool same;
		if (!snapshot_same(comparison->sides[BEFORE]->files,
				   comparison->sides[AFTER]->files, path, &same, err) ||
		    (!same && !compare_record(comparison,
					      (const struct entry *[]){
						      pairing_predecessor(pairing, entry), entry },
					      err)))
			return false;
	}
	return true;
}

/* A file that is broken, but the same in both, has no bearing on what differs. */
static bool is_untouched(struct project *old, struct project *new, const struct kind *kind)
{
	const char *path = new->layout->paths[kind->id];
	GBytes *text;
	bool same;

	return !project_freezes(old, kind) && !project_freezes(new, kind) &&
	       !strcmp(path, old->layout->paths[kind->id]) &&
	       snapshot_read(new->files, path, &text, NULL) && text &&
	       snapshot_same(old->files, new->files, path, &same, NULL) && same;
}

GPtrArray *diff_snapshots(struct snapshot *before, struct snapshot *after, GPtrArray *faults,
			  GError **err)
{
	g_autoptr(Project) old = project_of(before, err);
	g_autoptr(Project) new = old ? project_of(after, err) : NULL;
	g_autoptr(GPtrArray) differences = g_ptr_array_new_with_free_func(difference_free);
	struct comparison comparison = { { old, new }, differences, faults };

	if (!new)
		return NULL;
	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++) {
		if (!row->path && !compare_many(&comparison, row, err))
			return NULL;
		if (row->path && !is_untouched(old, new, row))
			compare_file(&comparison, row, NULL);
	}
	for_each_ptr(const struct kind, kind, record_kinds(new->repo))
		if (!compare_records(&comparison, kind, err))
			return NULL;
	return g_steal_pointer(&differences);
}
