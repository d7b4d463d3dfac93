#include "edit/verdict.h"

#include "base/day.h"
#include "edit/field.h"
#include "memory/entity.h"
#include "memory/schema.h"

/* A constant of the format: agentera refuses an evaluation with any other. */
#define WRITER_COMMAND "agentera state plan record-evaluation"

static bool put(struct transaction *transaction, const struct task *task, const char *key,
		cJSON *value, GError **err)
{
	return field_set(transaction,
			 (struct address){ &kinds[KIND_PLAN], task->path, task->number }, ARGS(key),
			 value, err);
}

bool task_evaluate(struct transaction *transaction, const struct plan *plan,
		   const struct task *task, bool passes, const char *evidence, GError **err)
{
	const struct yml_node *old = yml_get(task->node, "evaluation");
	long attempts = MAX(yml_number(yml_get(old, "attempt_count")), 0) + 1;
	long failures = task_failures(task) + !passes;

	if (!plan->id && task->number == NO_NUMBER)
		return error_refuse(err, "the task '%s' has no number", task->name);
	if (task_failures(task) >= TASK_FAILURE_LIMIT)
		return error_refuse(err, "Task %s has failed twice; supersede it", task->key);
	if (!passes && task_is_done(task)) {
		error_refuse(err, "Task %s is done already", task->key);
		return error_hint(err, "reopen it with 'git agentera plan start -f %s'", task->key);
	}
	g_autofree char *now = day_and_minute();
	g_autofree char *attempt = g_strdup_printf("attempt-%ld", attempts);
	cJSON *evaluation = cJSON_CreateObject();
	json_add_number(evaluation, "attempt_count", attempts);
	json_add_number(evaluation, "failure_count", failures);
	json_add_text(evaluation, "last_verdict", passes ? "pass" : "fail");
	json_add_text(evaluation, "last_failure_evidence",
		      passes ? yml_string(yml_get(old, "last_failure_evidence")) : evidence);
	cJSON_AddItemToObject(
		evaluation, "provenance",
		JSON_OF({ "attempt_id", attempt }, { "source", "git agentera plan evaluate" },
			{ "recorded_at", now }, { "writer_command", WRITER_COMMAND }));
	return put(transaction, task, "evaluation", evaluation, err) &&
	       (!passes || !evidence ||
		put(transaction, task, "evidence", cJSON_CreateString(evidence), err)) &&
	       (failures < TASK_FAILURE_LIMIT ||
		task_set_state(transaction, plan, task, TASK_BLOCKED, evidence, err));
}

/* `seen` ends the walk in a plan that has a loop already. */
static bool needs(const struct task *task, const struct task *other, GHashTable *seen)
{
	if (!g_hash_table_add(seen, (void *)task))
		return false;
	for_each_ptr(const struct task, need, task->needs)
		if (need == other || needs(need, other, seen))
			return true;
	return false;
}

static bool may_replace(const struct plan *plan, const struct task *heir, const struct task *task,
			GError **err)
{
	const char *verdict = yml_string(yml_find(heir->node, "evaluation.last_verdict"));
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	if (heir == task || heir->state == TASK_SKIPPED ||
	    (!task_is_done(heir) && needs(heir, task, seen)))
		return error_refuse(
			err, "Task %s cannot take the place of Task %s%s", heir->key, task->key,
			heir == task || heir->state == TASK_SKIPPED ? "" : ", on which it depends");
	if (!plan->id || (heir->state == TASK_COMPLETE && schema_word_is(verdict, "pass")))
		return true;
	error_refuse(err, "among entities, Task %s must first have passed and be complete",
		     heir->key);
	return error_hint(err, "see 'git agentera plan evaluate' and 'git agentera plan done'");
}

bool task_supersede(struct transaction *transaction, const struct plan *plan,
		    const struct task *task, char **keys, const char *reason, GError **err)
{
	g_autoptr(GPtrArray) heirs = g_ptr_array_new();
	g_autoptr(cJSON) names = cJSON_CreateArray();

	if (task_is_done(task))
		return error_refuse(err, "Task %s is done already", task->key);
	if (g_utf8_strlen(reason, -1) > ENTITY_REASON_LIMIT)
		return error_refuse(err, "the reason is over %d characters", ENTITY_REASON_LIMIT);
	for (; *keys; keys++) {
		const struct task *heir = task_choose(plan, *keys, TASK_PENDING, err);
		if (!heir || !may_replace(plan, heir, task, err))
			return false;
		if (g_ptr_array_find(heirs, heir, NULL))
			continue;
		g_ptr_array_add(heirs, (void *)heir);
		/* As a mention, it follows the task if a merge renumbers that. */
		g_autofree char *name = g_strconcat(plan->id ? "" : "Task ", heir->key, NULL);
		json_append_text(names, name);
	}
	return task_set_state(transaction, plan, task, TASK_SKIPPED, NULL, err) &&
	       put(transaction, task, SUPERSEDED_BY, g_steal_pointer(&names), err) &&
	       put(transaction, task, SUPERSEDED_REASON, cJSON_CreateString(reason), err);
}
