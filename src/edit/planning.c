#include "edit/planning.h"

#include "base/day.h"
#include "edit/add.h"
#include "edit/field.h"
#include "memory/fields.h"
#include "memory/form.h"

#define PLAN (&kinds[KIND_PLAN])

static void put_default(cJSON *object, const char *key, const char *text)
{
	if (!json_member(object, key))
		cJSON_AddStringToObject(object, key, text);
}

/* The list under `key` as texts. One value by itself is a list of one. */
static cJSON *texts_under(const cJSON *object, const char *key)
{
	const cJSON *value = json_member(object, key);
	cJSON *texts = cJSON_CreateArray();

	for (const cJSON *item = cJSON_IsArray(value) ? value->child : value;
	     item && !cJSON_IsNull(item); item = item == value ? NULL : item->next) {
		g_autofree char *text = field_text(item);
		json_append_text(texts, text);
	}
	return texts;
}

/* With no number, and with no dependencies yet. */
static cJSON *draw_task(const cJSON *fields)
{
	cJSON *task = cJSON_Duplicate(fields, true);

	put_default(task, "status", task_state_names[TASK_PENDING]);
	cJSON_DeleteItemFromObjectCaseSensitive(task, "number");
	form_put(task, ARGS("depends_on"), cJSON_CreateArray(), NULL);
	form_put(task, ARGS("acceptance"), texts_under(fields, "acceptance"), NULL);
	form_tidy(task, PLAN->schema->entry);
	return task;
}

/* `keys` maps each way to name a task to its key, or to "" if that way could mean two. */
static void name_task(GHashTable *keys, const char *name, const char *key)
{
	if (name)
		g_hash_table_insert(keys, g_strdup(name),
				    g_strdup(g_hash_table_contains(keys, name) ? "" : key));
}

static bool link_task(cJSON *task, const cJSON *fields, GHashTable *keys, GError **err)
{
	g_autoptr(cJSON) needs = texts_under(fields, "depends_on");

	for_each_json(need, needs) {
		const char *key = g_hash_table_lookup(keys, need->valuestring);
		if (!key && !task_key(need->valuestring))
			continue;
		if (!key)
			key = g_hash_table_lookup(keys, task_key(need->valuestring));
		if (!key || !*key) {
			error_refuse(err, "the plan has %s task '%s'", key ? "more than one" : "no",
				     need->valuestring);
			return error_hint(
				err, "give its name, or what 'git agentera plan show' calls it");
		}
		json_append_text(json_member(task, "depends_on"), key);
	}
	return true;
}

static char *create_task_entity(struct transaction *transaction, const char *plan, cJSON *task,
				const char *last)
{
	form_put(task, ARGS(entity_kinds[ENTITY_TASK].owner_key), cJSON_CreateString(plan), NULL);
	return record_create_task(transaction, task, last);
}

char *plan_add_task(struct transaction *transaction, const cJSON *fields, GError **err)
{
	g_autoptr(Plan) plan = task_load_plan(transaction, err);
	g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(cJSON) task = draw_task(fields);
	const char *last = "";

	if (!plan)
		return NULL;
	for (const struct task *other = plan->tasks; other < plan->tasks + plan->count; other++) {
		name_task(keys, other->key, other->key);
		name_task(keys, other->name, other->key);
		if (g_strcmp0(other->key, last) > 0)
			last = other->key;
	}
	if (!link_task(task, fields, keys, err) ||
	    (plan->closed && !task_set_plan_status(transaction, plan, "active", err)))
		return NULL;
	if (plan->id)
		return create_task_entity(transaction, plan->id, task, last);
	long number = record_add(transaction, PLAN, plan->path, task, err);
	return number == NO_NUMBER ? NULL : g_strdup_printf("%ld", number);
}

/* Gives `record` the way back to the plan that there was. */
static bool make_way(struct transaction *transaction, cJSON *record, bool force, GError **err)
{
	g_autoptr(Plan) old = NULL;

	if (!plan_load(transaction->project, &old, err))
		return false;
	if (!old)
		return true;
	if (!force && !plan_is_finished(old)) {
		error_refuse(err, "the plan '%s' is not finished", old->title);
		return error_hint(err, "use --force to archive it as it is");
	}
	g_autofree char *path = task_archive_plan(transaction, old, err);
	return path && form_put(record, ARGS("previous_plan_archived"),
				cJSON_CreateString(old->id ? old->id : path), err);
}

/* A task may need a later one, so all get their keys first. `id` is that of the plan, or NULL. */
static cJSON *draw_tasks(struct transaction *transaction, const char *id, const cJSON *given,
			 GError **err)
{
	g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(cJSON) tasks = cJSON_CreateArray();
	g_autofree char *last = g_strdup("");
	long place = 0;

	for_each_json(fields, given) {
		cJSON *task = draw_task(fields);
		g_autofree char *digits = g_strdup_printf("%ld", ++place);
		g_autofree char *own = json_member(fields, "number")
					       ? field_text(json_member(fields, "number"))
					       : NULL;
		g_autofree char *key =
			id ? create_task_entity(transaction, id, task, last) : g_strdup(digits);
		name_task(keys, own ? own : digits, key);
		name_task(keys, json_string(task, "name"), key);
		g_ptr_array_add(paths, entity_path(ENTITY_TASK, key));
		json_add_number(task, "number", place);
		form_tidy(task, PLAN->schema->entry);
		cJSON_AddItemToArray(tasks, task);
		g_free(last);
		last = g_steal_pointer(&key);
	}
	cJSON *task = tasks->child;
	place = 0;
	for_each_json(fields, given) {
		if (!link_task(task, fields, keys, err) ||
		    (id && !field_set(transaction,
				      (struct address){ PLAN, paths->pdata[place++], NO_NUMBER },
				      ARGS("depends_on"),
				      cJSON_Duplicate(json_member(task, "depends_on"), true), err)))
			return NULL;
		task = task->next;
	}
	return g_steal_pointer(&tasks);
}

static bool are_mappings(const cJSON *list)
{
	for_each_json(item, list)
		if (!cJSON_IsObject(item))
			return false;
	return !list || cJSON_IsNull(list) || cJSON_IsArray(list);
}

/* plan.yaml can do without a scope, and an entity cannot. */
static void add_scope(cJSON *record)
{
	if (!json_member(record, "scope"))
		cJSON_AddObjectToObject(record, "scope");
	cJSON *scope = json_member(record, "scope");
	if (!json_member(scope, "included"))
		form_put(scope, ARGS("included"), texts_under(record, "what"), NULL);
	form_put(scope, ARGS("excluded"), texts_under(scope, "excluded"), NULL);
}

bool plan_create(struct transaction *transaction, const cJSON *fields, bool force, GError **err)
{
	g_autoptr(cJSON) record = cJSON_Duplicate(fields, true);
	g_autoptr(cJSON) given = cJSON_DetachItemFromObjectCaseSensitive(record, PLAN->list_key);
	cJSON *header = json_member(record, "header");
	bool has_entities = project_has_entities(transaction->project);
	const char *path = layout_path(transaction->project->layout, KIND_PLAN, err);

	if (!path || (!has_entities && transaction_creates(transaction, path) &&
		      !record_may_begin(transaction, path, err)))
		return false;
	if (!cJSON_IsObject(header))
		return error_refuse(err, "the plan needs a title");
	if (!are_mappings(given))
		return error_refuse(err, "'tasks' must be a list of mappings");
	put_default(header, "level", "light");
	put_default(header, "created", day_format(day_today()).text);
	put_default(header, "status", "active");
	if (has_entities)
		add_scope(record);
	if (!make_way(transaction, record, force, err))
		return false;
	form_tidy(record, PLAN->schema->top);
	g_autofree char *id =
		has_entities ? record_create_entity(transaction, ENTITY_PLAN, record) : NULL;
	g_autoptr(cJSON) tasks = draw_tasks(transaction, id, given, err);
	if (!tasks || id)
		return tasks;
	/* agentera refuses an empty list of tasks, but not an absent one. */
	if (tasks->child)
		json_add_copy(record, PLAN->list_key, tasks);
	return transaction_put(transaction, path, yml_emit_document(record));
}
