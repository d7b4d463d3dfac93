#include "memory/stored-log.h"

#include "base/pattern.h"
#include "format/yaml/emit.h"
#include "memory/entity.h"
#include "memory/todo.h"
#include "memory/v1/read.h"

struct log *log_read(struct snapshot *files, const struct artifact *artifact, const char *path,
		     GError **err)
{
	GBytes *text;

	if (!snapshot_read(files, path, &text, err))
		return NULL;
	struct log *log = log_parse(artifact, text, err);
	if (!log)
		error_in_file(err, path);
	return log;
}

struct gathering {
	struct snapshot *snapshot;
	GPtrArray *faults, *entities;
	GHashTable *records; /* id -> its JSON */
};

static bool gather(struct gathering *from, enum entity_kind_id kind, cJSON *list, GError **err)
{
	g_autoptr(GPtrArray) entities = entity_list(from->snapshot, kind, from->faults, err);

	if (!entities)
		return false;
	for_each_ptr(const struct entity, entity, entities) {
		cJSON *record = yml_to_json(entity->record);

		cJSON_AddItemToArray(list, record);
		g_hash_table_insert(from->records, entity->id, record);
	}
	g_ptr_array_extend_and_steal(from->entities, g_steal_pointer(&entities));
	return true;
}

static bool attach_satisfaction(struct gathering *from, GError **err)
{
	g_autoptr(GPtrArray) entities =
		entity_list(from->snapshot, ENTITY_SATISFACTION, from->faults, err);

	if (!entities)
		return false;
	for_each_ptr(const struct entity, entity, entities) {
		const char *owner = entity_owner(entity);
		cJSON *decision = owner ? g_hash_table_lookup(from->records, owner) : NULL;
		if (!decision)
			continue;
		cJSON *satisfaction = yml_to_json(entity->record);
		cJSON_DeleteItemFromObject(satisfaction, entity_kinds[entity->kind].owner_key);
		cJSON_DeleteItemFromObject(decision, "satisfaction");
		cJSON_AddItemToObject(decision, "satisfaction", satisfaction);
	}
	g_ptr_array_extend_and_steal(from->entities, g_steal_pointer(&entities));
	return true;
}

static bool read_entities(struct journal *journal, struct snapshot *snapshot,
			  const struct artifact *artifact, GPtrArray *faults, GError **err)
{
	g_autoptr(GHashTable) records = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(cJSON) root = cJSON_CreateObject();
	cJSON *list = cJSON_AddArrayToObject(root, artifact->list_key);
	cJSON *archive = cJSON_AddArrayToObject(root, ARCHIVE_KEY);
	struct gathering from = { snapshot, faults,
				  g_ptr_array_new_with_free_func((GDestroyNotify)entity_free),
				  records };

	journal->form = JOURNAL_ENTITIES;
	journal->entities = from.entities;
	if (!gather(&from, entity_kind_for(artifact), list, err) ||
	    (artifact->id == ARTIFACT_DECISIONS && !attach_satisfaction(&from, err)) ||
	    (artifact->id == ARTIFACT_PROGRESS &&
	     !gather(&from, ENTITY_CYCLE_SUMMARY, archive, err)))
		return false;
	journal->log = log_of_json(artifact, root);
	return true;
}

/* Finding the v1 files means parsing the mapping again, so look for a sign of them first. */
static bool may_be_v1(struct snapshot *snapshot, const struct artifact *artifact, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *beside = g_build_filename(folder, artifact->mapping_name, NULL);
	GBytes *text = NULL;

	for (const char *const *sign =
		     ARGS(beside, artifact->mapping_name, MEMORY_FOLDER "/DOCS.md");
	     *sign && !text && artifact->format == FORMAT_YAML; sign++)
		snapshot_read(snapshot, *sign, &text, NULL);
	return text;
}

static bool read_file(struct journal *journal, struct snapshot *snapshot,
		      const struct artifact *artifact, GError **err)
{
	g_autoptr(GBytes) migrated = NULL;
	GBytes *text;

	if (!snapshot_read(snapshot, journal->path, &text, err))
		return false;
	if (!text && may_be_v1(snapshot, artifact, journal->path))
		migrated = v1_predict(snapshot, journal->path);
	journal->form = text ? JOURNAL_FLAT : migrated ? JOURNAL_V1 : JOURNAL_ABSENT;
	journal->log = log_parse(artifact, text ? text : migrated, err);
	return journal->log || error_in_file(err, journal->path);
}

/* Real files are in any order, so go by number. Entities have none, and stand oldest first. */
static int newest_first(const void *left, const void *right, void *data)
{
	const struct entry *a = *(struct entry *const *)left, *b = *(struct entry *const *)right;
	const struct journal *journal = data;

	if (journal->entities && a->archived != b->archived)
		return a->archived - b->archived;
	if (a->number != b->number)
		return a->number < b->number ? 1 : -1;
	if (a->archived != b->archived)
		return a->archived - b->archived;
	return (a < b) == (journal->entities || !a->log->artifact->newest_first) ? 1 : -1;
}

struct journal *journal_load(struct snapshot *snapshot, const struct layout *layout,
			     const struct artifact *artifact, const char *path, GPtrArray *faults,
			     GError **err)
{
	g_autoptr(Journal) journal = g_new0(struct journal, 1);

	journal->newest = g_ptr_array_new();
	journal->path = g_strdup(path ? path : layout_path(layout, artifact->id, err));
	if (!journal->path)
		return NULL;
	if (entity_replaces(artifact) && entity_mode(snapshot)
		    ? !read_entities(journal, snapshot, artifact, faults, err)
		    : !read_file(journal, snapshot, artifact, err))
		return NULL;
	for (struct entry *entry = journal->log->entries; entry < log_end(journal->log); entry++)
		g_ptr_array_add(journal->newest, entry);
	if (artifact->format == FORMAT_YAML)
		g_ptr_array_sort_with_data(journal->newest, newest_first, journal);
	return g_steal_pointer(&journal);
}

void journal_free(struct journal *journal)
{
	g_clear_pointer(&journal->entities, g_ptr_array_unref);
	g_ptr_array_unref(journal->newest);
	log_free(journal->log);
	g_free(journal->path);
	g_free(journal);
}

const char *journal_id(const struct journal *journal, const struct entry *entry)
{
	const struct entity *entity =
		journal->entities ? journal->entities->pdata[entry - journal->log->entries] : NULL;

	return entity ? entity->id : NULL;
}

char *journal_cite(const struct journal *journal, const struct entry *entry)
{
	return journal_cite_as(journal->log->artifact, entry->number, journal_id(journal, entry));
}

char *journal_cite_as(const struct artifact *artifact, long number, const char *id)
{
	if (number != NO_NUMBER)
		return artifact_cite(artifact, number);
	return id && artifact->label ? g_strconcat(artifact->label, " ", id, NULL) : g_strdup("");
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
		entry->log->artifact->id == ARTIFACT_TODO ? todo_state(entry) : TODO_UNKNOWN;

	if (version && entry->log->artifact->id == ARTIFACT_CHANGELOG)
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
	if (parts.mark && entry->log->artifact->id != ARTIFACT_TODO)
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
