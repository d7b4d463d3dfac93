/* Every key is always there. What the project lacks, or what cannot be read, is null. */

#include "features/status/render.h"
#include "renumber/rank.h"

static cJSON *entry_json(const struct stored_log *stored_log, const struct entry *entry)
{
	cJSON *json = cJSON_CreateObject();

	json_add_number(json, "number", entry->number);
	json_add_text(json, "id", stored_log_id(stored_log, entry));
	json_add_slice(json, "date", entry->date);
	json_add_slice(json, "title", entry->title);
	return json;
}

static cJSON *health_json(const struct status *status)
{
	const struct health *health = &status->health;

	if (!health->audit)
		return cJSON_CreateNull();
	cJSON *json = entry_json(status->audits, health->audit);
	json_add_text(json, "grade", health->grade ? (char[]){ health->grade, '\0' } : NULL);
	json_add_text(json, "weakest", health->weakest);
	json_add_text(json, "trend", trend_name(health->trend));
	json_add_number(json, "age", health->age);
	json_add_count(json, "cycles_since", health->cycles_since);
	cJSON_AddBoolToObject(json, "stale", health->stale);
	return json;
}

static cJSON *todo_json(const struct status *status)
{
	cJSON *json = status->todo ? cJSON_CreateObject() : cJSON_CreateNull();

	for (enum todo_section section = 0; status->todo && section < TODO_SECTIONS; section++)
		json_add_count(json, todo_section_names[section], status->todo_counts[section]);
	return json;
}

static cJSON *plan_json(const struct status *status)
{
	const struct plan *plan = status->plan;

	if (!plan)
		return cJSON_CreateNull();
	const struct task *next = plan_next(plan);
	cJSON *json = cJSON_CreateObject();
	json_add_text(json, "title", plan->title);
	json_add_count(json, "tasks", plan->count);
	for (enum task_state state = 0; state < TASK_STATES; state++)
		json_add_count(json, task_state_names[state], plan->counts[state]);
	cJSON_AddBoolToObject(json, "finished", plan_is_finished(plan));
	cJSON *task =
		next ? cJSON_AddObjectToObject(json, "next") : cJSON_AddNullToObject(json, "next");
	if (next) {
		json_add_number(task, "number", next->number);
		json_add_text(task, "id", plan->id ? next->key : NULL);
		json_add_text(task, "name", next->name);
	}
	return json;
}

static cJSON *cycle_json(const struct status *status)
{
	const struct entry *cycle = status->last_cycle;

	if (!cycle)
		return cJSON_CreateNull();
	cJSON *json = entry_json(status->cycles, cycle);
	json_add_text(json, "type", yml_string(yml_get(cycle->node, "type")));
	json_add_text(json, "phase", yml_string(yml_get(cycle->node, "phase")));
	return json;
}

static cJSON *decisions_json(const struct status *status, long next)
{
	if (!status->decisions)
		return cJSON_CreateNull();
	const struct log *log = status->decisions->log;
	cJSON *json = cJSON_CreateObject();
	json_add_count(json, "active", log->full_count);
	json_add_count(json, "archived", log->count - log->full_count);
	json_add_number(json, "next", next);
	cJSON *reviews = cJSON_AddArrayToObject(json, "awaiting_review");
	for_each_ptr(const struct entry, decision, status->reviews)
		cJSON_AddItemToArray(reviews, entry_json(status->decisions, decision));
	return json;
}

static cJSON *objective_json(const struct status *status)
{
	const struct active_objective *objective = &status->objective;

	if (!objective->name)
		return cJSON_CreateNull();
	cJSON *json = cJSON_CreateObject();
	json_add_text(json, "name", objective->name);
	json_add_text(json, "title", objective->title);
	json_add_count(json, "experiments", objective->experiments);
	json_add_count(json, "kept", objective->kept);
	return json;
}

static cJSON *roadmaps_json(const struct status *status)
{
	cJSON *json = cJSON_CreateArray();

	for_each_ptr(const struct roadmap, roadmap, status->roadmaps->active)
		cJSON_AddItemToArray(json, roadmap_to_json(roadmap));
	return json;
}

static cJSON *moves_json(const struct status *status)
{
	cJSON *json = cJSON_CreateArray();

	for (guint i = 0; i < status->moves->len; i++) {
		struct move move =
			new_entry_move(&g_array_index(status->moves, struct new_entry, i));
		cJSON_AddItemToArray(json, move_to_json(&move));
	}
	return json;
}

static cJSON *flights_json(const struct status *status)
{
	cJSON *json = cJSON_CreateArray();

	for_each_ptr(const struct flight, flight, status->flights) {
		cJSON *item = JSON_OF({ "worktree", flight->worktree });
		json_add_strings(item, "tasks", flight->tasks);
		json_add_strings(item, "entries", flight->entries);
		json_add_strings(item, "clashes", flight->clashes);
		cJSON_AddItemToArray(json, item);
	}
	return json;
}

static cJSON *attention_json(const struct status *status)
{
	cJSON *json = cJSON_CreateArray();

	for_each_ptr(const struct notice, notice, status->notices) {
		cJSON *item = cJSON_CreateObject();
		json_add_text(item, "kind", notice->kind);
		json_add_text(item, "severity", todo_section_names[notice->severity]);
		json_add_text(item, "text", notice->text);
		json_add_text(item, "advice", notice->advice);
		cJSON_AddItemToArray(json, item);
	}
	return json;
}

static cJSON *records_json(const struct status *status)
{
	cJSON *json = cJSON_CreateArray();

	for_each_ptr(const struct record_folder, folder, status->records) {
		cJSON *item =
			JSON_OF({ "kind", folder->kind->name }, { "folder", folder->kind->path });
		cJSON *newest = cJSON_AddArrayToObject(item, "newest");
		json_add_count(item, "count", folder->count);
		for_each_ptr(const struct record, record, folder->newest)
			cJSON_AddItemToArray(newest, record_to_json(record));
		cJSON_AddItemToArray(json, item);
	}
	return json;
}

static cJSON *next_json(const struct status *status)
{
	cJSON *json = cJSON_CreateObject();

	json_add_text(json, "kind", status->next.kind);
	json_add_text(json, "capability", status->next.capability);
	json_add_text(json, "text", status->next.text);
	json_add_text(json, "command", status->next.command);
	return json;
}

cJSON *status_to_json(const struct status *status, GError **err)
{
	const struct stored_log *numbered = status->entities ? NULL : status->decisions;
	long next = NO_NUMBER;

	if (numbered && (next = next_free_number(status->repo, numbered->log, numbered->path,
						 err)) == NO_NUMBER)
		return NULL;
	cJSON *json = cJSON_CreateObject();
	json_add_text(json, "project", status->project);
	json_add_text(json, "layout",
		      status->entities          ? "entities"
		      : status->unmigrated->len ? "v1"
						: "flat");
	cJSON_AddBoolToObject(json, "empty", status->empty);
	cJSON_AddItemToObject(json, "health", health_json(status));
	cJSON_AddItemToObject(json, "todo", todo_json(status));
	cJSON_AddItemToObject(json, "plan", plan_json(status));
	cJSON_AddItemToObject(json, "roadmaps", roadmaps_json(status));
	cJSON_AddItemToObject(json, "cycle", cycle_json(status));
	cJSON_AddItemToObject(json, "decisions", decisions_json(status, next));
	cJSON_AddItemToObject(json, "records", records_json(status));
	cJSON_AddItemToObject(json, "objective", objective_json(status));
	cJSON_AddItemToObject(json, "findings", findings_to_json(status->findings));
	cJSON_AddItemToObject(json, "stale_mentions", findings_to_json(status->stale_mentions));
	json_add_strings(json, "uncommitted", status->uncommitted);
	json_add_strings(json, "stale", status->stale);
	cJSON_AddItemToObject(json, "moves", moves_json(status));
	cJSON_AddItemToObject(json, "in_flight", flights_json(status));
	cJSON_AddItemToObject(json, "attention", attention_json(status));
	cJSON_AddItemToObject(json, "next", next_json(status));
	return json;
}
