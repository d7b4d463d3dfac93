#include "base/terminal.h"
#include "cli/change.h"
#include "cmd/commands.h"
#include "edit/planning.h"
#include "edit/verdict.h"
#include "memory/form.h"
#include "worktree/siblings.h"

struct request {
	const char *key, *reason;
	enum task_state to;
	gboolean force;
	const GPtrArray *siblings;
};

static cJSON *task_to_json(const struct task *task)
{
	cJSON *json =
		yml_is(task->node, YML_MAPPING) ? yml_to_json(task->node) : cJSON_CreateObject();

	if (task->number == NO_NUMBER)
		cJSON_AddStringToObject(json, "id", task->key);
	json_add_optional(json, "worktree", task->holder);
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

	if (!plan->count && !plan->closed) {
		g_string_append(out, "No tasks yet; add one with 'git agentera plan add'\n");
		return;
	}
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
			       task_is_superseded(task) ? "superseded"
							: task_state_names[task->state],
			       task->key, name);
	if (task->state == TASK_BLOCKED && reason)
		g_string_append_printf(out, " (%s)", reason);
	else if (task->holder)
		g_string_append_printf(out, " (taken up in %s)", task->holder);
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
	if (plan->count)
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
	g_autoptr(GPtrArray) siblings = project ? siblings_load(repo, &err) : NULL;
	if (!siblings || !plan_load(project, &plan, &err))
		return cli_fail(err);
	if (plan)
		siblings_mark_tasks(siblings, plan);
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

static struct plan *load(struct change *change, const struct request *request, GError **err)
{
	struct plan *plan = task_load_plan(change->transaction, err);

	if (plan)
		siblings_mark_tasks(request->siblings, plan);
	return plan;
}

static bool draw_up_step(struct change *change, void *data, GError **err)
{
	const struct request *request = data;
	g_autoptr(Plan) before = load(change, request, err);
	const struct task *task =
		before ? task_choose(before, request->key, request->to, err) : NULL;

	if (!task)
		return false;
	if (!request->force && !task_may_become(task, request->to, err))
		return error_hint(err, "use --force if you mean it");
	if (!task_set_state(change->transaction, before, task, request->to, request->reason, err))
		return false;
	g_autoptr(Plan) after = load(change, request, err);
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
			    "even if it is done, waits, or is another worktree's"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = { usage, to == TASK_BLOCKED ? options : options + 1, 0, 1 };
	g_auto(GStrv) operands = change_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(FileLock) lock = repo ? siblings_lock(repo, &err) : NULL;
	g_autoptr(GPtrArray) siblings = lock ? siblings_load(repo, &err) : NULL;

	if (!siblings)
		return cli_fail(err);
	request.siblings = siblings;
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

/* A plan or a task as it is typed: a file, with the options laid over it. */
typedef struct draft {
	char *file;
	cJSON *fields;
	gboolean force;
} Draft;

static void draft_clear(struct draft *draft)
{
	g_free(draft->file);
	cJSON_Delete(draft->fields);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static bool draft_text(struct draft *draft, const char *const *keys, const char *text, GError **err)
{
	return !text || form_put(draft->fields, keys, cJSON_CreateString(text), err);
}

static bool draft_list(struct draft *draft, const char *const *keys, char **texts, GError **err)
{
	return !texts || form_put(draft->fields, keys,
				  cJSON_CreateStringArray((const char *const *)texts,
							  (int)g_strv_length(texts)),
				  err);
}

static int run_draft(struct change *change, change_fn *draw_up, struct draft *draft)
{
	g_autofree char *input = json_print(draft->fields);

	change->input = slice_of(input);
	return change_run(change, draw_up, draft);
}

static bool draw_up_plan(struct change *change, void *data, GError **err)
{
	const struct draft *draft = data;
	g_autoptr(Plan) plan = plan_create(change->transaction, draft->fields, draft->force, err)
				       ? task_load_plan(change->transaction, err)
				       : NULL;

	if (plan)
		describe_plan(plan, change->said, change->result);
	return plan;
}

static int new_plan(char **argv)
{
	g_autofree char *what = NULL, *why = NULL, *constraints = NULL;
	g_auto(Draft) draft = { 0 };
	struct change change = { .argv = argv };
	const GOptionEntry options[] = {
		OPTION_TEXT(0, "what", &what, "text", "what is to be done"),
		OPTION_TEXT(0, "why", &why, "text", "what it is for"),
		OPTION_TEXT(0, "constraints", &constraints, "text", "what has to hold (optional)"),
		OPTION_FILE(&draft.file),
		OPTION_FLAG('f', "force", &draft.force,
			    "archive the current plan even if tasks are left"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = { "plan new [-f] <title> --what <text> --why <text>\n"
				       "plan new [-f] -F <file> [<title>]",
				       options, 0, 1 };
	g_auto(GStrv) operands = change_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!draft.file && !(*operands && what && why))
		return cli_usage(&syntax, "give a title, --what and --why, or else -F");
	if (!(draft.fields = change_read_fields(draft.file, &err)))
		return cli_fail(err);
	g_autoptr(cJSON) title = cJSON_DetachItemFromObjectCaseSensitive(draft.fields, "title");
	if (!draft_text(&draft, ARGS("header", "title"),
			*operands ? *operands : cJSON_GetStringValue(title), &err) ||
	    !draft_text(&draft, ARGS("what"), what, &err) ||
	    !draft_text(&draft, ARGS("why"), why, &err) ||
	    !draft_text(&draft, ARGS("constraints"), constraints, &err))
		return cli_fail(err);
	return run_draft(&change, draw_up_plan, &draft);
}

/* Tells of a task as it is after the change. */
static bool report_task(struct change *change, const char *key, GError **err)
{
	g_autoptr(Plan) plan = task_load_plan(change->transaction, err);
	const struct task *task = plan ? plan_find(plan, key) : NULL;

	if (!plan)
		return false;
	cJSON_AddItemToObject(change->result, "task",
			      task ? task_to_json(task) : cJSON_CreateNull());
	add_next(change->result, plan);
	if (task)
		say_task(change->said, task);
	say_next(change->said, plan);
	return true;
}

static bool draw_up_task(struct change *change, void *data, GError **err)
{
	g_autofree char *key =
		plan_add_task(change->transaction, ((struct draft *)data)->fields, err);

	return key && report_task(change, key, err);
}

static int add(char **argv)
{
	g_auto(GStrv) acceptance = NULL, needs = NULL;
	g_auto(Draft) draft = { 0 };
	struct change change = { .argv = argv };
	const GOptionEntry options[] = {
		OPTION_LIST(0, "acceptance", &acceptance, "text",
			    "how to tell that it is done; can be repeated"),
		OPTION_LIST(0, "depends-on", &needs, "task",
			    "one that comes first; can be repeated"),
		OPTION_FILE(&draft.file),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = { "plan add [<options>] <name>\nplan add -F <file> [<name>]",
				       options, 0, 1 };
	g_auto(GStrv) operands = change_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!draft.file && !*operands)
		return cli_usage(&syntax, "give the task a name, or use -F");
	if (!(draft.fields = change_read_fields(draft.file, &err)) ||
	    !draft_text(&draft, ARGS("name"), *operands, &err) ||
	    !draft_list(&draft, ARGS("acceptance"), acceptance, &err) ||
	    !draft_list(&draft, ARGS("depends_on"), needs, &err))
		return cli_fail(err);
	return run_draft(&change, draw_up_task, &draft);
}

struct judgement {
	const char *key, *reason;
	char **heirs; /* NULL for an evaluation */
	bool passes;
};

static bool draw_up_judgement(struct change *change, void *data, GError **err)
{
	const struct judgement *judgement = data;
	g_autoptr(Plan) plan = task_load_plan(change->transaction, err);
	const struct task *task =
		plan ? task_choose(plan, judgement->key, TASK_COMPLETE, err) : NULL;

	if (!task)
		return false;
	if (judgement->heirs)
		return task_supersede(change->transaction, plan, task, judgement->heirs,
				      judgement->reason, err) &&
		       report_task(change, task->key, err);
	g_string_append_printf(change->said, "Task %s has %s\n", task->key,
			       judgement->passes ? "passed" : "failed");
	return task_evaluate(change->transaction, plan, task, judgement->passes, judgement->reason,
			     err) &&
	       report_task(change, task->key, err);
}

static int evaluate(char **argv)
{
	g_autofree char *evidence = NULL;
	struct change change = { .argv = argv };
	const GOptionEntry options[] = {
		OPTION_TEXT('m', "evidence", &evidence, "text",
			    "what was seen; a failure needs it"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = { "plan evaluate (pass | fail) [-m <evidence>] [<task>]",
				       options, 1, 2 };
	g_auto(GStrv) operands = change_parse(argv, &syntax);
	struct judgement judgement = { operands[1], evidence, NULL, !strcmp(*operands, "pass") };

	if (!judgement.passes && strcmp(*operands, "fail"))
		return cli_usage(&syntax, "the verdict is pass or fail");
	if (!judgement.passes && is_blank_text(evidence))
		return cli_usage(&syntax, "say with -m what has failed");
	return change_run(&change, draw_up_judgement, &judgement);
}

static int supersede(char **argv)
{
	g_autofree char *reason = NULL;
	g_auto(GStrv) heirs = NULL;
	struct change change = { .argv = argv };
	const GOptionEntry options[] = {
		OPTION_LIST(0, "by", &heirs, "task", "one that takes its place; can be repeated"),
		OPTION_TEXT('m', "reason", &reason, "text", "why it is given up"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = { "plan supersede <task> --by <task> -m <reason>", options, 1,
				       1 };
	g_auto(GStrv) operands = change_parse(argv, &syntax);

	if (!heirs || is_blank_text(reason))
		return cli_usage(&syntax, "give both --by and -m");
	return change_run(&change, draw_up_judgement,
			  &(struct judgement){ *operands, reason, heirs, false });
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
		{ "new", new_plan, "make a plan" },
		{ "add", add, "add a task to it" },
		{ "start", start, "take up a task; by default the next that is ready" },
		{ "done", done, "complete a task; by default the one in progress" },
		{ "block", block, "mark a task as blocked; by default the one in progress" },
		{ "evaluate", evaluate, "record that a task has passed or failed its acceptance" },
		{ "supersede", supersede, "replace a task by others" },
		{ "archive", archive, "put a finished plan away" },
		{ 0 },
	};

	return cli_dispatch(argv, "plan ", commands);
}
