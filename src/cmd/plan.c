#include "base/terminal.h"
#include "cli/change.h"
#include "cmd/commands.h"
#include "edit/task.h"

struct request {
	const char *key, *reason;
	enum task_state to;
	gboolean force;
};

static cJSON *task_to_json(const struct task *task)
{
	cJSON *json =
		yml_is(task->node, YML_MAPPING) ? yml_to_json(task->node) : cJSON_CreateObject();

	if (task->number == NO_NUMBER)
		cJSON_AddStringToObject(json, "id", task->key);
	return json;
}

/* `plan` may be NULL. */
static void add_next(cJSON *json, const struct plan *plan)
{
	const struct task *next = plan ? plan_next(plan) : NULL;

	json_add_count(json, "done", plan ? plan_done(plan) : 0);
	json_add_count(json, "total", plan ? plan->count : 0);
	cJSON_AddItemToObject(json, "next", next ? task_to_json(next) : cJSON_CreateNull());
}

static void say_next(GString *out, const struct plan *plan)
{
	const struct task *next = plan_next(plan);

	g_string_append_printf(out, "%zu of %zu done", plan_done(plan), plan->count);
	if (next)
		g_string_append_printf(out, " · next: Task %s, %s\n", next->key, next->name);
	else if (plan_is_finished(plan))
		g_string_append(
			out, " · the plan is over; put it away with 'git agentera plan archive'\n");
	else
		g_string_append(out, " · no task is ready\n");
}

static void say_task(GString *out, const struct task *task)
{
	const struct task *need = task_is_done(task) ? NULL : task_waits_for(task);
	const char *reason = yml_string(yml_get(task->node, BLOCKED_REASON));
	g_autofree char *name = terminal_line(slice_of(task->name), G_MAXINT);

	g_string_append_printf(out, "%s %-11s  Task %s: %s", task_state_glyphs[task->state],
			       task_state_names[task->state], task->key, name);
	if (task->state == TASK_BLOCKED && reason)
		g_string_append_printf(out, " (%s)", reason);
	else if (need)
		g_string_append_printf(out, " (waits for Task %s)", need->key);
	g_string_append_c(out, '\n');
}

static void say_acceptance(GString *out, const struct task *task)
{
	const struct yml_node *list = yml_get(task->node, "acceptance");

	for (size_t i = 0; i < yml_count(list); i++) {
		g_autofree char *line =
			terminal_line(slice_of(yml_string(yml_at(list, i))), G_MAXINT);
		g_string_append_printf(out, "  ▸ %s\n", line);
	}
}

/* `plan` may be NULL. */
static void describe_plan(const struct plan *plan, GString *said, cJSON *json)
{
	cJSON *fields = plan ? yml_to_json(plan->node) : cJSON_CreateNull();

	cJSON_DeleteItemFromObjectCaseSensitive(fields, "tasks");
	cJSON_AddItemToObject(json, "plan", fields);
	cJSON *tasks = cJSON_AddArrayToObject(json, "tasks");
	add_next(json, plan);
	if (!plan) {
		g_string_assign(said, "There is no current plan\n");
		return;
	}
	g_string_printf(said, "%s\n\n", *plan->title ? plan->title : plan->path);
	for (const struct task *task = plan->tasks; task < plan->tasks + plan->count; task++) {
		cJSON_AddItemToArray(tasks, task_to_json(task));
		say_task(said, task);
	}
	g_string_append_c(said, '\n');
	say_next(said, plan);
}

static int show(char **argv)
{
	gboolean json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&json), { 0 } };
	const struct syntax syntax = { "plan show [<task>]", options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Project) project = repo ? project_of_worktree(repo, &err) : NULL;
	g_autoptr(Plan) plan = NULL;
	if (!project || !plan_load(project, &plan, &err))
		return cli_fail(err);
	g_autoptr(GString) said = g_string_new(NULL);
	g_autoptr(cJSON) result = cJSON_CreateObject();
	if (plan && operands[0]) {
		const struct task *task = task_choose(plan, operands[0], TASK_PENDING, &err);
		if (!task)
			return cli_fail(err);
		cJSON_AddItemToObject(result, "task", task_to_json(task));
		say_task(said, task);
		say_acceptance(said, task);
	} else {
		describe_plan(plan, said, result);
	}
	if (json)
		cli_print_json(result);
	else
		cli_print("%s", said->str);
	return operands[0] && !plan ? EXIT_REFUSED : 0;
}

static bool draw_up_step(struct change *change, void *data, GError **err)
{
	const struct request *request = data;
	g_autoptr(Plan) before = task_load_plan(change->transaction, err);
	const struct task *task =
		before ? task_choose(before, request->key, request->to, err) : NULL;

	if (!task)
		return false;
	if (!request->force && !task_may_become(task, request->to, err))
		return error_hint(err, "use --force if you mean it");
	if (!task_set_state(change->transaction, before, task, request->to, request->reason, err))
		return false;
	g_autoptr(Plan) after = task_load_plan(change->transaction, err);
	if (!after)
		return false;
	/* Among entities, an older plan that is still open becomes current when this one ends. */
	const struct task *changed = plan_find(after, task->key);
	if (changed) {
		cJSON_AddItemToObject(change->result, "task", task_to_json(changed));
		say_task(change->said, changed);
	} else {
		cJSON_AddNullToObject(change->result, "task");
		g_string_append_printf(change->said, "That completes '%s'; '%s' is current now\n",
				       before->title, after->title);
	}
	add_next(change->result, after);
	if (changed && request->to == TASK_IN_PROGRESS)
		say_acceptance(change->said, changed);
	else
		say_next(change->said, after);
	return true;
}

static int step(char **argv, enum task_state to, const char *usage)
{
	g_autofree char *reason = NULL;
	struct request request = { .to = to };
	struct change change = { .argv = argv };
	const GOptionEntry options[] = {
		OPTION_TEXT('m', "reason", &reason, "text", "what it is waiting for"),
		OPTION_FLAG('f', "force", &request.force,
			    "even if it is done, or waits for another task"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = { usage, to == TASK_BLOCKED ? options : options + 1, 0, 1 };
	g_auto(GStrv) operands = change_parse(argv, &syntax);

	request.key = operands[0];
	request.reason = reason;
	return change_run(&change, draw_up_step, &request);
}

static int start(char **argv)
{
	return step(argv, TASK_IN_PROGRESS, "plan start [-f] [<task>]");
}

static int done(char **argv)
{
	return step(argv, TASK_COMPLETE, "plan done [-f] [<task>]");
}

static int block(char **argv)
{
	return step(argv, TASK_BLOCKED, "plan block [-f] [-m <reason>] [<task>]");
}

static bool draw_up_archive(struct change *change, void *force, GError **err)
{
	g_autoptr(Plan) plan = task_load_plan(change->transaction, err);

	if (!plan)
		return false;
	if (!plan_is_finished(plan) && !*(gboolean *)force) {
		error_refuse(err, "only %zu of the plan's %zu tasks are done", plan_done(plan),
			     plan->count);
		return error_hint(err, "use --force to archive it as it is");
	}
	g_autofree char *path = task_archive_plan(change->transaction, plan, err);
	if (!path)
		return false;
	cJSON_AddStringToObject(change->result, "path", path);
	g_string_printf(change->said, "Archived '%s' in %s\n", plan->title, path);
	return true;
}

static int archive(char **argv)
{
	gboolean force = FALSE;
	struct change change = { 0 };
	const GOptionEntry options[] = { OPTION_FLAG('f', "force", &force,
						     "even if tasks are left"),
					 OPTION_JSON(&change.json),
					 { 0 } };
	const struct syntax syntax = { "plan archive [-f]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	return change_run(&change, draw_up_archive, &force);
}

int cmd_plan(char **argv)
{
	static const struct command commands[] = {
		{ "show", show, "list the tasks, or show one with its acceptance" },
		{ "start", start, "take up a task; by default the next that is ready" },
		{ "done", done, "complete a task; by default the one in progress" },
		{ "block", block, "mark a task as blocked; by default the one in progress" },
		{ "archive", archive, "put a finished plan away" },
		{ 0 },
	};

	return cli_dispatch(argv, "plan ", commands);
}
