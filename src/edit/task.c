#include "edit/task.h"

#include "base/day.h"
#include "edit/field.h"
#include "edit/free-path.h"
#include "memory/v1/fields.h"

#define PLAN (&kinds[KIND_PLAN])
#define SLUG_BYTES 60

struct plan *task_load_plan(struct transaction *transaction, GError **err)
{
	struct plan *plan;

	if (plan_load(transaction->project, &plan, err) && !plan) {
		error_refuse(err, "there is no current plan");
		error_hint(err, "'git agentera plan new' makes one");
	}
	return plan;
}

static const struct task *only_in_progress(const struct plan *plan)
{
	for (size_t i = 0; plan->counts[TASK_IN_PROGRESS] == 1 && i < plan->count; i++)
		if (plan->tasks[i].state == TASK_IN_PROGRESS)
			return &plan->tasks[i];
	return NULL;
}

static const struct task *first_to_start(const struct plan *plan)
{
	for (const struct task *task = plan->tasks; task < plan->tasks + plan->count; task++)
		if (task->state == TASK_PENDING && task_may_become(task, TASK_IN_PROGRESS, NULL))
			return task;
	return NULL;
}

const struct task *task_choose(const struct plan *plan, const char *key, enum task_state to,
			       GError **err)
{
	const struct task *task = key                      ? plan_find(plan, key)
				  : to == TASK_IN_PROGRESS ? first_to_start(plan)
							   : only_in_progress(plan);

	if (task)
		return task;
	if (key)
		error_refuse(err, "the plan has no task '%s'", key);
	else if (to == TASK_IN_PROGRESS)
		error_refuse(err, "no task is ready to start");
	else
		error_refuse(err, "%zu tasks are in progress, so name the one that you mean",
			     plan->counts[TASK_IN_PROGRESS]);
	error_hint(err, "'git agentera plan show' lists them");
	return NULL;
}

bool task_may_become(const struct task *task, enum task_state to, GError **err)
{
	const struct task *need = task_waits_for(task);

	if (task->state == to)
		return true;
	if (task_is_done(task))
		return error_refuse(err, "Task %s is %s already", task->key,
				    task_state_names[task->state]);
	if (to != TASK_BLOCKED && task_failures(task) >= TASK_FAILURE_LIMIT)
		return error_refuse(err, "Task %s has failed twice; supersede it", task->key);
	if (to == TASK_IN_PROGRESS && task->holder)
		return error_refuse(err, "the worktree '%s' has Task %s", task->holder, task->key);
	if (to != TASK_BLOCKED && need)
		return error_refuse(err, "Task %s depends on Task %s, which is %s", task->key,
				    need->key, task_state_names[need->state]);
	if (to != TASK_BLOCKED && task->needs_unknown)
		return error_refuse(err, "Task %s depends on a task that does not exist",
				    task->key);
	return true;
}

bool task_set_plan_status(struct transaction *transaction, const struct plan *plan,
			  const char *status, GError **err)
{
	return field_set(transaction, (struct address){ PLAN, plan->path, NO_NUMBER },
			 ARGS("header", "status"), cJSON_CreateString(status), err);
}

static bool replaces_another(const struct plan *plan, const struct task *task)
{
	for (size_t i = 0; i < plan->count; i++) {
		const struct yml_node *keys = yml_get(plan->tasks[i].node, SUPERSEDED_BY);
		for (size_t j = 0; j < yml_count(keys); j++)
			if (!g_strcmp0(yml_string(yml_at(keys, j)), task->key))
				return true;
	}
	return false;
}

bool task_set_state(struct transaction *transaction, const struct plan *plan,
		    const struct task *task, enum task_state to, const char *reason, GError **err)
{
	struct address address = { PLAN, task->path, task->number };
	bool finished = plan_done(plan) - task_is_done(task) + (to >= TASK_COMPLETE) == plan->count;

	/* plan.yaml has no status for a superseded task; its list of successors tells. */
	const char *status = to != TASK_SKIPPED ? task_state_names[to]
			     : plan->id         ? "superseded"
						: "complete";

	if (!plan->id && task->number == NO_NUMBER)
		return error_refuse(err, "the task '%s' has no number", task->name);
	if (!field_set(transaction, address, ARGS("status"), cJSON_CreateString(status), err))
		return false;
	for (const char *const *key = ARGS(SUPERSEDED_BY, SUPERSEDED_REASON);
	     *key && to != TASK_SKIPPED; key++)
		if (yml_get(task->node, *key) &&
		    !field_set(transaction, address, ARGS(*key), NULL, err))
			return false;
	if (plan->id && to != TASK_COMPLETE && replaces_another(plan, task))
		return error_refuse(err, "Task %s supersedes another, so it must stay complete",
				    task->key);
	/* Among entities a plan with a skipped task can be archived, but is never complete. */
	for (const struct task *other = plan->tasks; plan->id && other < plan->tasks + plan->count;
	     other++)
		finished &=
			other == task || other->state != TASK_SKIPPED || task_is_superseded(other);
	if ((reason || to != TASK_BLOCKED) &&
	    !field_set(transaction, address, ARGS(BLOCKED_REASON),
		       reason ? cJSON_CreateString(reason) : NULL, err))
		return false;
	return finished == plan->closed || !yml_get(plan->node, "header") ||
	       task_set_plan_status(transaction, plan, finished ? "complete" : "active", err);
}

static char *slug_of(const char *title)
{
	char *slug = g_strdelimit(v1_key(slice_of(title)), "_", '-');
	size_t skipped = g_str_has_prefix(slug, "plan-") ? strlen("plan-") : 0;

	memmove(slug, slug + skipped, strlen(slug + skipped) + 1);
	if (!g_unichar_isalnum(g_utf8_get_char(slug)))
		*slug = '\0';
	for (char *dash; strlen(slug) > SLUG_BYTES; *dash = '\0')
		dash = strrchr(slug, '-') ? strrchr(slug, '-') : slug;
	return slug;
}

char *task_archive_plan(struct transaction *transaction, const struct plan *plan, GError **err)
{
	if (plan->id)
		return task_set_plan_status(transaction, plan, "archived", err)
			       ? g_strdup(plan->path)
			       : NULL;

	struct day_text today = day_format(day_today());
	g_autofree char *slug = slug_of(plan->title);
	g_autofree char *name =
		g_strconcat("plan-", today.text, *slug ? "-" : "", slug, ".yaml", NULL);
	g_autofree char *path =
		place_free_path(transaction->files, MEMORY_FOLDER "/archive", name, err);
	GBytes *text;

	if (!path || !snapshot_read(transaction->files, plan->path, &text, err))
		return NULL;
	snapshot_put(transaction->files, path, text);
	snapshot_put(transaction->files, plan->path, NULL);
	return g_steal_pointer(&path);
}
