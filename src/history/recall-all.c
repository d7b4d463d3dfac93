/* The histories of a project together. */
#include "history/recall.h"
#include "memory/entity.h"
#include "memory/objective.h"
#include "memory/supersede.h"
#include "renumber/map.h"

GPtrArray *histories_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)history_free);
}

GPtrArray *history_kinds(struct project *project, GError **err)
{
	const GPtrArray *paths = project_numbered_paths(project, err);
	GPtrArray *found = paths ? g_ptr_array_new() : NULL;

	/* A log may have been in the past alone. */
	for (const struct kind *row = kinds; paths && row < kinds + KIND_COUNT; row++)
		if (row->compacts)
			g_ptr_array_add(found, (void *)row);
	for (guint i = 0; paths && i < paths->len; i++) {
		const struct kind *kind = project_kind(project, paths->pdata[i]);
		if (!g_ptr_array_find(found, kind, NULL))
			g_ptr_array_add(found, (void *)kind);
	}
	return found;
}

static bool may_supersede(const struct wording *wording)
{
	struct slice packed = wording->packed;

	if (wording->entry)
		return entry_may_supersede(wording->entry);
	return !packed.ptr ||
	       memmem(packed.ptr, packed.len, SUPERSEDE_STEM, strlen(SUPERSEDE_STEM));
}

static bool note_successors(struct project *project, struct past_entry *entry,
			    GHashTable *successors, GError **err)
{
	if (!may_supersede(entry->text) && !may_supersede(entry->wordings->pdata[0]))
		return true;
	const cJSON *fields = past_entry_fields(entry);
	g_autofree char *name = past_entry_cite(entry);
	if ((json_member(fields, SUPERSEDES_KEY) || json_member(fields, SUPERSEDED_KEY)) &&
	    !history_renumber_text(project, entry, err))
		return false;
	successors_note(successors, entry->history->kind, name, fields);
	return true;
}

static bool mark_superseded(struct project *project, const struct history *history, GError **err)
{
	g_autoptr(GHashTable) successors = successors_new();

	for_each_ptr(struct past_entry, entry, history->entries)
		if (!note_successors(project, entry, successors, err))
			return false;
	/* Of two that have had one number, the first is the one that it means today. */
	for (guint i = 0; g_hash_table_size(successors) && i < history->entries->len; i++) {
		struct past_entry *entry = history->entries->pdata[i];
		g_autofree char *name = past_entry_cite(entry);
		g_autofree char *former =
			stored_log_cite_as(history->kind, past_entry_number(entry), NULL);
		const char *key = g_hash_table_contains(successors, name) ? name : former;
		GPtrArray *names = g_hash_table_lookup(successors, key);
		entry->successors = names ? g_ptr_array_ref(names) : NULL;
		g_hash_table_remove(successors, key);
	}
	return true;
}

static bool add_file(struct project *project, const struct kind *kind, const char *path, long depth,
		     GPtrArray *histories, GError **err)
{
	struct history *history = kind->folders ? history_of_records(project, kind, depth, err)
						: history_load(project, kind, path, depth, err);

	if (history)
		g_ptr_array_add(histories, history);
	/* Cycles, audits and the like tell what happened, which nothing takes the place of. */
	return history && ((kind->compacts && kind->id != KIND_DECISIONS) ||
			   mark_superseded(project, history, err));
}

bool histories_add(struct project *project, const struct kind *kind, const char *objective,
		   long depth, GPtrArray *histories, GError **err)
{
	bool found = false;

	/* Each plan counts its tasks from 1, so only the present one can be meant. */
	if (kind->reach == REACH_FILE)
		depth = HISTORY_PRESENT;
	if (kind->path)
		return add_file(project, kind, NULL, depth, histories, err);
	g_autoptr(GPtrArray) paths = history_paths(project, kind, depth, err);
	g_autoptr(GPtrArray) objectives = paths ? objectives_list(project, err) : NULL;
	g_autofree char *entity = NULL;
	if (!objectives || (objective && !objective_find_entity(project, objective, &entity, err)))
		return false;
	for_each_ptr(const char, path, objectives)
		if (entity_kind_at(path) == ENTITY_OBJECTIVE)
			g_ptr_array_add(paths, g_strdup(path));
	for_each_ptr(const char, path, paths) {
		g_autofree char *name = objective_name(path);
		if (objective && (entity ? strcmp(path, entity) : strcmp(name, objective)))
			continue;
		found = true;
		/* Entities are never compacted, so the present has them all. */
		if (!add_file(project, kind, path,
			      entity_kind_at(path) == ENTITY_OBJECTIVE ? HISTORY_PRESENT : depth,
			      histories, err))
			return false;
	}
	return found || !objective || error_refuse(err, "there is no objective '%s'", objective);
}

bool histories_add_entity(struct project *project, const char *id, GPtrArray *histories,
			  GError **err)
{
	struct history *history = history_of_entity(project, id, err);

	if (history)
		g_ptr_array_add(histories, history);
	return history && mark_superseded(project, history, err);
}
