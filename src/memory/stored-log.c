#include "memory/stored-log.h"

#include "base/pattern.h"
#include "format/yaml/emit.h"
#include "memory/entity.h"
#include "memory/revision.h"
#include "memory/todo.h"
#include "memory/v1/read.h"

struct log *log_read(struct snapshot *files, const struct kind *kind, const char *path,
		     GError **err)
{
	GBytes *text;

	if (!snapshot_read(files, path, &text, err))
		return NULL;
	struct log *log = log_parse_once(snapshot_repo(files), kind, text, err);
	if (!log)
		error_in_file(err, path);
	return log;
}

struct gathering {
	struct snapshot *snapshot;
	GPtrArray *faults, *entities;
	char *objective; /* the id of the one whose experiments are wanted, or NULL */
};

static bool gather(struct gathering *from, enum entity_kind_id kind, GError **err)
{
	GPtrArray *entities = from->objective
				      ? entity_list_owned(from->snapshot, kind, from->objective,
							  from->faults, err)
				      : entity_list(from->snapshot, kind, from->faults, err);

	if (entities)
		g_ptr_array_extend_and_steal(from->entities, entities);
	return entities;
}

/* A decision's file as its revisions and its satisfaction leave it. Either list may be NULL. */
static struct log *complete(const struct entity *entity, const GPtrArray *revisions,
			    const GPtrArray *satisfactions)
{
	bool is_revisable = entity->kind == ENTITY_DECISION;

	if (!satisfactions &&
	    !(is_revisable && (revisions || revision_has_folded_links(entity->record))))
		return log_share(entity->log);
	g_autoptr(cJSON) file = cJSON_CreateObject();
	cJSON *record = yml_to_json(entity->record);
	cJSON_AddItemToObject(file, ENTITY_RECORD, record);
	if (is_revisable && revisions)
		g_ptr_array_unref(revisions_apply(record, entity->id, revisions));
	if (is_revisable)
		revision_unfold_links(record);
	if (satisfactions) {
		const struct entity *last = satisfactions->pdata[satisfactions->len - 1];
		cJSON *satisfaction = yml_to_json(last->record);
		cJSON_DeleteItemFromObject(satisfaction, entity_kinds[last->kind].owner_key);
		cJSON_DeleteItemFromObject(record, "satisfaction");
		cJSON_AddItemToObject(record, "satisfaction", satisfaction);
	}
	return log_of_json(&kinds[KIND_ENTITY], file);
}

/* Of the decisions that have been gathered. */
static bool add_completed(struct gathering *from, GPtrArray *parts, GError **err)
{
	g_autoptr(GPtrArray) revisions =
		entity_list(from->snapshot, ENTITY_REVISION, from->faults, err);
	GPtrArray *satisfactions =
		revisions ? entity_list(from->snapshot, ENTITY_SATISFACTION, from->faults, err)
			  : NULL;

	if (!satisfactions)
		return false;
	g_autoptr(GHashTable) revised = entities_by_owner(revisions);
	g_autoptr(GHashTable) reviewed = entities_by_owner(satisfactions);
	for_each_ptr(const struct entity, decision, from->entities)
		g_ptr_array_add(parts,
				complete(decision, g_hash_table_lookup(revised, decision->id),
					 g_hash_table_lookup(reviewed, decision->id)));
	g_ptr_array_extend_and_steal(from->entities, satisfactions);
	return true;
}

static bool read_entities(struct stored_log *stored_log, struct snapshot *snapshot,
			  const struct kind *kind, GPtrArray *faults, GError **err)
{
	g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)log_free);
	enum entity_kind_id full = entity_kind_for(kind), summary = entity_kinds[full].summary;
	g_autofree char *objective =
		full == ENTITY_EXPERIMENT ? entity_id_at(stored_log->path) : NULL;
	struct gathering from = { snapshot, faults,
				  g_ptr_array_new_with_free_func((GDestroyNotify)entity_free),
				  objective };

	stored_log->form = STORED_ENTITIES;
	stored_log->entities = from.entities;
	if (!gather(&from, full, err))
		return false;
	size_t full_count = from.entities->len;
	if (summary && !gather(&from, summary, err))
		return false;
	if (full != ENTITY_DECISION)
		for_each_ptr(const struct entity, entity, from.entities)
			g_ptr_array_add(parts, log_share(entity->log));
	else if (!add_completed(&from, parts, err))
		return false;
	stored_log->log = log_of_parts(kind, g_steal_pointer(&parts), full_count, ENTITY_RECORD);
	return true;
}

static bool read_objective(struct stored_log *stored_log, struct snapshot *snapshot, GError **err)
{
	g_autoptr(Log) file = log_read(snapshot, &kinds[KIND_ENTITY], stored_log->path, err);
	const struct yml_node *node = file ? yml_get(file->yml->root, ENTITY_RECORD) : NULL;
	g_autoptr(cJSON) record = node ? yml_to_json(node) : cJSON_CreateObject();

	stored_log->form = STORED_ENTITIES;
	stored_log->log = log_of_json(&kinds[KIND_OBJECTIVE], record);
	return file;
}

/* Finding the v1 files means parsing the mapping again, so look for a sign of them first. */
static bool may_be_v1(struct snapshot *snapshot, const struct kind *kind, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *beside = g_build_filename(folder, kind->mapping_name, NULL);
	GBytes *text = NULL;

	for (const char *const *sign = ARGS(beside, kind->mapping_name, MEMORY_FOLDER "/DOCS.md");
	     *sign && !text && kind->format == FORMAT_YAML; sign++)
		snapshot_read(snapshot, *sign, &text, NULL);
	return text;
}

static bool read_file(struct stored_log *stored_log, struct snapshot *snapshot,
		      const struct kind *kind, GError **err)
{
	g_autoptr(GBytes) migrated = NULL;
	GBytes *text;

	if (!snapshot_read(snapshot, stored_log->path, &text, err))
		return false;
	if (!text && may_be_v1(snapshot, kind, stored_log->path))
		migrated = v1_predict(snapshot, stored_log->path);
	stored_log->form = text ? STORED_FLAT : migrated ? STORED_V1 : STORED_ABSENT;
	stored_log->log =
		log_parse_once(snapshot_repo(snapshot), kind, text ? text : migrated, err);
	return stored_log->log || error_in_file(err, stored_log->path);
}

/* Real files are in any order, so go by number. Entities have none, and stand oldest first. */
static int newest_first(const void *left, const void *right, void *data)
{
	const struct entry *a = *(struct entry *const *)left, *b = *(struct entry *const *)right;
	const struct stored_log *stored_log = data;

	if (stored_log->entities && a->archived != b->archived)
		return a->archived - b->archived;
	if (a->number != b->number)
		return a->number < b->number ? 1 : -1;
	if (a->archived != b->archived)
		return a->archived - b->archived;
	return (a < b) == (stored_log->entities || !a->log->kind->newest_first) ? 1 : -1;
}

struct stored_log *stored_log_load(struct project *project, const struct kind *kind,
				   const char *path, GPtrArray *faults, GError **err)
{
	g_autoptr(StoredLog) stored_log = g_new0(struct stored_log, 1);

	stored_log->newest = g_ptr_array_new();
	stored_log->path = g_strdup(path ? path : layout_path(project->layout, kind->id, err));
	if (!stored_log->path)
		return NULL;
	bool of_entity = entity_kind_at(stored_log->path) == ENTITY_OBJECTIVE;
	if (of_entity && kind->id == KIND_OBJECTIVE
		    ? !read_objective(stored_log, project->files, err)
	    : of_entity || project_freezes(project, kind)
		    ? !read_entities(stored_log, project->files, kind, faults, err)
		    : !read_file(stored_log, project->files, kind, err))
		return NULL;
	for (struct entry *entry = stored_log->log->entries; entry < log_end(stored_log->log);
	     entry++)
		g_ptr_array_add(stored_log->newest, entry);
	if (kind->format == FORMAT_YAML)
		g_ptr_array_sort_with_data(stored_log->newest, newest_first, stored_log);
	return g_steal_pointer(&stored_log);
}

void stored_log_free(struct stored_log *stored_log)
{
	g_clear_pointer(&stored_log->entities, g_ptr_array_unref);
	g_ptr_array_unref(stored_log->newest);
	log_free(stored_log->log);
	g_free(stored_log->path);
	g_free(stored_log);
}

const char *stored_log_id(const struct stored_log *stored_log, const struct entry *entry)
{
	const struct entity *entity =
		stored_log->entities ? stored_log->entities->pdata[entry - stored_log->log->entries]
				     : NULL;

	return entity ? entity->id : NULL;
}

char *stored_log_cite(const struct stored_log *stored_log, const struct entry *entry)
{
	return stored_log_cite_as(stored_log->log->kind, entry->number,
				  stored_log_id(stored_log, entry));
}

char *stored_log_cite_as(const struct kind *kind, long number, const char *id)
{
	if (number != NO_NUMBER)
		return kind_cite(kind, number);
	return id && kind->label ? g_strconcat(kind->label, " ", id, NULL) : g_strdup("");
}

char *entry_headline(const struct entry *entry)
{
	static struct pattern tag = { .source = "\\[id:\\w+\\] ?" };
	char *line = slice_on_one_line(entry->title);
	struct match match;

	if (entry->block && pattern_find(&tag, slice_of(line), 0, &match))
		memmove(line + match.start, line + match.end, strlen(line + match.end) + 1);
	return line;
}

static void add_section(cJSON *json, const struct entry *entry)
{
	const struct md_block *heading = entry->block->parent;
	const struct md_block *version = changelog_version_of(entry->block);
	enum todo_section state =
		entry->log->kind->id == KIND_TODO ? todo_state(entry) : TODO_UNKNOWN;

	if (version && entry->log->kind->id == KIND_CHANGELOG)
		json_add_slice(json, "version", version->content);
	if (state != TODO_UNKNOWN)
		cJSON_AddStringToObject(json, "section", todo_section_names[state]);
	else if (heading)
		json_add_slice(json, "section", heading->content);
}

static cJSON *item_to_json(const struct entry *entry)
{
	g_autofree char *text = slice_on_one_line(entry->title);
	struct item parts = item_parse(entry->block);
	g_autofree char *note = slice_on_one_line(parts.note);
	cJSON *json = cJSON_CreateObject();

	if (entry->number != NO_NUMBER)
		cJSON_AddNumberToObject(json, "number", (double)entry->number);
	add_section(json, entry);
	if (parts.mark && entry->log->kind->id != KIND_TODO)
		cJSON_AddStringToObject(json, "box", (char[]){ '[', parts.mark, ']', '\0' });
	cJSON_AddStringToObject(json, "text", text);
	if (*note)
		cJSON_AddStringToObject(json, "note",
					note + (g_str_has_prefix(note, "· ") ? strlen("· ") : 0));
	return json;
}

cJSON *entry_to_json(const struct entry *entry)
{
	if (entry->block)
		return item_to_json(entry);
	cJSON *json = yml_to_json(entry->node);
	if (!cJSON_IsObject(json)) {
		cJSON *line = json;
		cJSON_AddItemToObject(json = cJSON_CreateObject(), "summary", line);
	}
	/* However the file spells it, or only says it in a summary. */
	if (entry->number != NO_NUMBER) {
		cJSON_DeleteItemFromObjectCaseSensitive(json, "number");
		cJSON *number = cJSON_AddNumberToObject(json, "number", (double)entry->number);
		cJSON_InsertItemInArray(json, 0, cJSON_DetachItemViaPointer(json, number));
	}
	return json;
}
