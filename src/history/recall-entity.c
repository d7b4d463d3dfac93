/* The past of entities, whose ids say which is which. */

#include "format/yaml/emit.h"
#include "git/ancestry.h"
#include "history/recall-walk.h"
#include "memory/entity.h"
#include "memory/fields.h"

static struct wording *wording_of_record(const struct entity *entity)
{
	struct wording wording = { .unpacked = yml_to_json(entity->record),
				   .title = g_strdup(""),
				   .date = g_strdup(""),
				   .number = NO_NUMBER,
				   .id = g_strdup(entity->id) };

	return g_memdup2(&wording, sizeof(wording));
}

/* NULL, without an error, if that version of the file does not parse. */
static struct wording *read_entity(struct repo *repo, const struct kind *kind, const char *name,
				   const char *path, GError **err)
{
	g_autoptr(GBytes) text = NULL;

	if (!object_read(repo, name, NULL, &text, err) || !text)
		return NULL;
	g_autoptr(Entity) entity = entity_parse(NULL, path, text, NULL);
	if (!entity || !kind->list_key)
		return entity ? wording_of_record(entity) : NULL;
	g_autoptr(cJSON) document = cJSON_CreateObject();
	cJSON_AddItemToArray(cJSON_AddArrayToObject(document, kind->list_key),
			     yml_to_json(entity->record));
	g_autoptr(Log) log = log_of_json(kind, document);
	struct wording *wording = log ? wording_new(log->entries, entity->id) : NULL;
	if (wording) {
		wording_fields(wording);
		wording->entry = NULL;
	}
	return wording;
}

bool history_trace_deleted(struct repo *repo, const struct kind *kind, GPtrArray *wordings,
			   GError **err)
{
	g_autoptr(GPtrArray) deletions =
		ancestry_deletions(repo, ARGS(entity_kinds[entity_kind_for(kind)].folder), err);
	g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GError) failure = NULL;

	if (!deletions)
		return false;
	for_each_ptr(const struct wording, wording, wordings)
		if (wording->id)
			g_hash_table_add(known, wording->id);
	for_each_ptr(const struct deletion, deletion, deletions) {
		g_autofree char *name =
			g_strconcat(deletion->commit.hex, "^:", deletion->path, NULL);
		struct wording *wording = read_entity(repo, kind, name, deletion->path, &failure);
		if (failure)
			return error_fatal(err, "%s", failure->message);
		if (wording && !g_hash_table_contains(known, wording->id)) {
			g_hash_table_add(known, wording->id);
			g_ptr_array_add(wordings, wording);
		} else if (wording) {
			wording_free(wording);
		}
	}
	return true;
}

bool history_deepen(struct repo *repo, const struct history *history, struct past_entry *entry,
		    GError **err)
{
	g_autoptr(GError) failure = NULL;
	int place = 1;

	if (!entry->id)
		return true;
	enum entity_kind_id kind = entity_kind_for(history->kind);
	g_autofree char *path =
		kind < ENTITY_KINDS ? entity_path(kind, entry->id) : g_strdup(history->path);
	g_autoptr(GPtrArray) revisions = ancestry_revisions(repo, "", "HEAD", path, err);
	if (!revisions)
		return false;
	for_each_ptr(const struct revision, revision, revisions) {
		struct wording *wording =
			read_entity(repo, history->kind, revision->blob.hex, path, &failure);
		if (failure)
			return error_fatal(err, "%s", failure->message);
		if (!wording)
			continue;
		/* The present one has its satisfaction too, which is another file's. */
		struct wording *later = entry->wordings->pdata[place - 1];
		g_autoptr(cJSON) own = cJSON_Duplicate(wording_fields(later), true);
		cJSON_DeleteItemFromObjectCaseSensitive(own, "satisfaction");
		if (fields_equal(own, wording_fields(wording)))
			wording_free(wording);
		else
			g_ptr_array_insert(entry->wordings, place++, later = wording);
		later->commit = revision->commit;
		later->time = revision->time;
	}
	return true;
}

static bool has_id(const struct history *history, const char *id)
{
	for_each_ptr(const struct past_entry, entry, history->entries)
		if (!g_strcmp0(entry->id, id))
			return true;
	return false;
}

/* A plan, a document or a TODO item: a record that no log holds. */
static struct history *history_of_record(struct snapshot *files, enum entity_kind_id kind,
					 const char *id, GError **err)
{
	g_autofree char *path = entity_path(kind, id);
	GBytes *text;

	if (!snapshot_read(files, path, &text, err))
		return NULL;
	g_autoptr(Entity) entity = entity_parse(NULL, path, text, err);
	if (!entity)
		return NULL;
	struct history *history = history_new(&kinds[KIND_ENTITY], path);
	g_autoptr(GPtrArray) wordings = g_ptr_array_new();
	g_ptr_array_add(wordings, wording_of_record(entity));
	((struct wording *)wordings->pdata[0])->present = true;
	history_gather(history, NULL, wordings);
	return history;
}

struct history *history_of_entity(struct project *project, const char *id, GError **err)
{
	enum entity_kind_id kind = 0;

	for (GBytes *text = NULL; kind < ENTITY_KINDS; kind++) {
		g_autofree char *path = entity_path(kind, id);
		if (snapshot_read(project->files, path, &text, NULL) && text)
			break;
	}
	const struct kind *holder = kind < ENTITY_KINDS ? &kinds[entity_kinds[kind].kind] : NULL;
	if (holder && (!holder->date_key || entity_kinds[kind].owner_key))
		return history_of_record(project->files, kind, id, err);
	/* One that was deleted may have been of any kind. */
	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++) {
		if (holder ? row != holder : !entity_replaces(row) || !row->date_key)
			continue;
		g_autoptr(History) history = history_load(project, row, NULL, HISTORY_ALL, err);
		if (!history || has_id(history, id))
			return g_steal_pointer(&history);
	}
	error_refuse(err, "there is no entry with the id '%s'", id);
	return NULL;
}
