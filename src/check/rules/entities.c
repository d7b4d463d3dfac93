/* One file of the entity layout. */
#include "check/file.h"
#include "format/yaml/emit.h"
#include "memory/entity.h"
#include "memory/plan.h"
#include "memory/revision.h"
#include "memory/schema.h"

static void check_id(struct checked_file *file, const struct yml_node *root)
{
	const struct yml_node *id = yml_get(root, "id");
	g_autofree char *name = g_path_get_basename(file->path);

	*strrchr(name, '.') = '\0';
	if (g_strcmp0(yml_string(id), name))
		checked_file_flag(file, RULE_ENTITY_ID, NULL, id ? id->start : 0,
				  "'id' is not '%s', the name of the file", name);
}

static void check_owner(struct checked_file *file, const struct entity_kind *kind,
			const struct yml_node *record)
{
	const struct yml_node *owner = yml_get(record, kind->owner_key);
	const char *id = yml_string(owner);
	g_autofree char *path = id && entity_is_id(id) ? entity_path(kind->owner, id) : NULL;
	GBytes *text = NULL;

	if (!path || (snapshot_read(file->project->files, path, &text, NULL) && !text))
		finding_hint(checked_file_flag(file, RULE_ENTITY_ID, NULL,
					       (owner ? owner : record)->start,
					       "'%s' names no record", kind->owner_key),
			     "give the id of a file in %s", entity_kinds[kind->owner].folder);
}

/* The records of one kind that belong to `id`. All are read once, and not once for each file. */
static const GPtrArray *owned_by(struct project *project, enum entity_kind_id kind, const char *id)
{
	g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);

	if (!project->entities[kind] &&
	    (project->entities[kind] = entity_list(project->files, kind, faults, NULL)))
		project->owned[kind] = entities_by_owner(project->entities[kind]);
	return project->owned[kind] ? g_hash_table_lookup(project->owned[kind], id) : NULL;
}

static void check_satisfaction(struct checked_file *file, const struct yml_node *record)
{
	const char *id = yml_string(yml_get(record, "decision"));
	const GPtrArray *all = id ? owned_by(file->project, ENTITY_SATISFACTION, id) : NULL;

	if (all && all->len > 1)
		checked_file_flag(file, RULE_ENTITY_RIVAL, NULL, record->start,
				  "Decision %s has %u satisfactions", id, all->len);
}

static void check_revision(struct checked_file *file, const struct yml_node *record)
{
	const char *id = yml_string(yml_get(record, "decision"));
	g_autofree char *path = id && entity_is_id(id) ? entity_path(ENTITY_DECISION, id) : NULL;
	const struct log *log = path ? neighbour_log(file, file->kind, path) : NULL;
	const struct yml_node *base = log ? yml_get(log->yml->root, ENTITY_RECORD) : NULL;
	const GPtrArray *all =
		yml_is(base, YML_MAPPING) ? owned_by(file->project, ENTITY_REVISION, id) : NULL;

	if (!all)
		return;
	check_changes(file, yml_get(record, "changes"));
	g_autoptr(cJSON) decision = yml_to_json(base);
	g_autoptr(GPtrArray) chain = revisions_apply(decision, id, all);
	for_each_ptr(const struct entity, revision, chain)
		if (!strcmp(revision->path, file->path))
			return;
	checked_file_flag(file, RULE_ENTITY_RIVAL, NULL, record->start,
			  "the revision is not in the chain of Decision %s, so it has no effect",
			  id);
}

static bool is_baseline(const struct yml_node *experiment)
{
	return schema_word_is(yml_string(yml_get(experiment, "status")), "baseline");
}

/* Two branches can each measure the first. Until one gives way, agentera writes no entity. */
static void check_baseline(struct checked_file *file, const struct yml_node *record)
{
	const char *id = yml_string(yml_get(record, "objective"));
	const GPtrArray *all =
		id && is_baseline(record) ? owned_by(file->project, ENTITY_EXPERIMENT, id) : NULL;
	const struct entity *newest = NULL;
	guint count = 0;

	for (guint i = 0; all && i < all->len; i++)
		if (is_baseline(((const struct entity *)all->pdata[i])->record)) {
			newest = all->pdata[i];
			count++;
		}
	if (count > 1)
		finding_hint(checked_file_flag(file, RULE_ENTITY_RIVAL, NULL, record->start,
					       "the objective %s has %u baselines", id, count),
			     "keep the first: 'git agentera set %s status=kept'", newest->id);
}

static void check_task(struct checked_file *file, const struct yml_node *task)
{
	const char *status = yml_string(yml_get(task, "status"));
	bool is_superseded = schema_word_is(status, "superseded");

	if (yml_number(yml_find(task, "evaluation.failure_count")) >= TASK_FAILURE_LIMIT &&
	    !is_superseded && !schema_word_is(status, "blocked"))
		checked_file_flag(file, RULE_TASK_STATE, NULL, task->start,
				  "the task has failed twice, so it is blocked or superseded");
	if (is_superseded != (yml_count(yml_get(task, SUPERSEDED_BY)) > 0))
		checked_file_flag(file, RULE_TASK_STATE, NULL, task->start,
				  "the status superseded and a list '" SUPERSEDED_BY
				  "' go together");
}

/* `record` is that of the plan `id`, or of one of its tasks. */
static void check_completion(struct checked_file *file, const struct yml_node *record,
			     const char *id)
{
	g_autofree char *path = id && entity_is_id(id) ? entity_path(ENTITY_PLAN, id) : NULL;
	const struct log *plan = path ? neighbour_log(file, file->kind, path) : NULL;

	if (!plan || !schema_word_is(yml_string(yml_find(plan->yml->root, "record.header.status")),
				     "complete"))
		return;
	const GPtrArray *tasks = owned_by(file->project, ENTITY_TASK, id);
	for (guint i = 0; tasks && i < tasks->len; i++) {
		const struct entity *task = tasks->pdata[i];
		if ((!strcmp(file->path, path) || !strcmp(file->path, task->path)) &&
		    !schema_word_among(yml_string(yml_get(task->record, "status")),
				       ARGS("complete", "superseded")))
			finding_hint(checked_file_flag(file, RULE_TASK_STATE, NULL, record->start,
						       "the plan is complete, and Task %s is not",
						       task->id),
				     "give the plan %s the status open, or archived", id);
	}
}

void check_entity(struct checked_file *file)
{
	enum entity_kind_id kind = entity_kind_at(file->path);
	const struct yml_node *root = file->log->yml->root, *record = yml_get(root, ENTITY_RECORD);

	if (kind == ENTITY_KINDS || file->absent)
		return;
	check_id(file, root);
	if (!yml_is(record, YML_MAPPING)) {
		checked_file_flag(file, RULE_FIELD_MISSING, NULL, record ? record->start : 0,
				  "the file has no mapping under 'record'");
		return;
	}
	check_record(file, kind, record);
	if (entity_kinds[kind].owner_key)
		check_owner(file, &entity_kinds[kind], record);
	if (kind == ENTITY_CYCLE)
		check_verified(file, NULL, record);
	if (kind == ENTITY_SATISFACTION)
		check_satisfaction(file, record);
	if (kind == ENTITY_REVISION)
		check_revision(file, record);
	if (kind == ENTITY_EXPERIMENT)
		check_baseline(file, record);
	if (kind == ENTITY_TASK) {
		check_entity_dependencies(file, record);
		check_task(file, record);
	}
	if (kind == ENTITY_TASK || kind == ENTITY_PLAN)
		check_completion(file, record,
				 yml_string(kind == ENTITY_PLAN ? yml_get(root, "id")
								: yml_get(record, "plan")));
}
