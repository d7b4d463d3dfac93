/* The one thing to do next: the first of these that applies. */

#include "features/status/parts.h"

/* Takes over `text` and `command`. */
static bool propose(struct status *status, const char *kind, const char *capability, char *text,
		    char *command)
{
	status->next = (struct action){ kind, capability, text, command };
	return true;
}

static bool mend(struct status *status)
{
	const struct notice *first = status->notices->len ? status->notices->pdata[0] : NULL;

	return first && !strcmp(first->kind, "broken") &&
	       propose(status, "mend", "build", g_strdup("Fix what cannot be read"),
		       g_strdup("git agentera check"));
}

static bool migrate(struct status *status)
{
	return status->unmigrated->len &&
	       propose(status, "migrate", "build", g_strdup("Migrate the Markdown to YAML"),
		       g_strdup("git agentera migrate"));
}

static bool take_task(struct status *status)
{
	const struct task *task = status->plan ? plan_next(status->plan) : NULL;
	bool begun = task && task->state == TASK_IN_PROGRESS;

	return task && propose(status, "task", "build",
			       g_strdup_printf("%s Task %s: %s", begun ? "Finish" : "Start",
					       task->key, task->name),
			       g_strdup_printf("git agentera plan %s %s", begun ? "done" : "start",
					       task->key));
}

static bool take_todo(struct status *status)
{
	const struct entry *item = status->top_todo;

	if (!item)
		return false;
	g_autofree char *cite = stored_log_cite(status->todo, item);
	g_autofree char *text = entry_headline(item);
	return propose(status, "todo", "build", g_strconcat(cite, *cite ? ": " : "", text, NULL),
		       g_strdup("git agentera todo list"));
}

static bool take_critical_todo(struct status *status)
{
	return status->todo_counts[TODO_CRITICAL] && take_todo(status);
}

static bool restore_health(struct status *status)
{
	const struct health *health = &status->health;

	if (health->grade < 'D' && health->trend != TREND_DEGRADING)
		return false;
	g_autofree char *cite = stored_log_cite(status->audits, health->audit);
	g_autofree char *operands = g_ascii_strdown(cite, -1);
	return propose(status, "health", "audit",
		       g_strconcat("Act on the findings of ", cite, NULL),
		       g_strconcat("git agentera show ", operands, NULL));
}

static bool pursue_objective(struct status *status)
{
	const struct active_objective *objective = &status->objective;

	return objective->name &&
	       propose(status, "objective", "optimize",
		       g_strconcat("Run the next experiment of ", objective->name, NULL),
		       g_strdup("git agentera log experiments"));
}

static bool unblock(struct status *status)
{
	const struct plan *plan = status->plan;

	if (!plan || plan_is_finished(plan))
		return false;
	for (const struct task *task = plan->tasks; task < plan->tasks + plan->count; task++)
		if (task->state == TASK_BLOCKED)
			return propose(
				status, "unblock", "plan",
				g_strdup_printf("Unblock Task %s: %s", task->key, task->name),
				g_strdup("git agentera plan show"));
	for (const struct task *task = plan->tasks; task < plan->tasks + plan->count; task++)
		if (task->holder)
			return propose(status, "land", "build",
				       g_strdup_printf("Land %s once Task %s is done", task->holder,
						       task->key),
				       g_strdup("git agentera worktree list"));
	return propose(
		status, "plan", "plan", g_strdup("Give the plan a task that can start"),
		g_strdup(plan->count ? "git agentera plan show" : "git agentera plan add -h"));
}

static bool archive_plan(struct status *status)
{
	const struct plan *plan = status->plan;

	/* Entities have no archive to move to: there, closing the plan is all. */
	return plan && plan_is_finished(plan) && !(plan->id && plan->closed) &&
	       propose(status, "archive", "plan", g_strdup("Archive the finished plan"),
		       g_strdup("git agentera plan archive"));
}

static bool follow_roadmap(struct status *status)
{
	for_each_ptr(const struct roadmap, roadmap, status->roadmaps->active)
		if (roadmap->tally.open && !roadmap_open_blockers(roadmap))
			return propose(status, "roadmap", "build",
				       g_strconcat("Go on with ", roadmap->title, NULL),
				       g_strdup("git agentera roadmap"));
	return false;
}

static bool audit(struct status *status)
{
	return status->health.stale &&
	       propose(status, "audit", "audit", g_strdup("Audit the project again"),
		       g_strdup("git agentera add audit"));
}

static bool review(struct status *status)
{
	if (!status->reviews->len)
		return false;
	const struct entry *oldest = status->reviews->pdata[status->reviews->len - 1];
	g_autofree char *cite = stored_log_cite(status->decisions, oldest);
	g_autofree char *operands = g_ascii_strdown(cite, -1);
	return propose(status, "review", "discuss",
		       g_strdup_printf("Review %s: %.*s", cite, SLICE_ARGS(oldest->title)),
		       g_strconcat("git agentera show ", operands, NULL));
}

static bool begin(struct status *status)
{
	if (status->empty)
		return propose(status, "begin", "vision", g_strdup("Record a first decision"),
			       g_strdup("git agentera add decision"));
	return propose(status, "plan", "plan", g_strdup("Plan the next piece of work"), NULL);
}

void status_choose_next(struct status *status)
{
	static bool (*const choices[])(struct status *) = {
		mend,
		migrate,
		take_task,
		take_critical_todo,
		restore_health,
		archive_plan,
		pursue_objective,
		take_todo,
		unblock,
		follow_roadmap,
		audit,
		review,
		begin,
	};

	for (size_t i = 0; !choices[i](status); i++)
		;
}
