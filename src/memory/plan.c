#include "memory/plan.h"

#include "memory/entity.h"
#include "memory/schema.h"
#include "memory/stored-log.h"

const char *const task_state_names[TASK_STATES] = { "pending", "in_progress", "blocked", "complete",
						    "skipped" };
const char *const task_state_glyphs[TASK_STATES] = { "□", "▣", "▨", "■", "■" };

static enum task_state state_named(const char *status)
{
	const char *const *spellings[TASK_STATES] = {
		[TASK_IN_PROGRESS] = ARGS("in_progress"),
		[TASK_BLOCKED] = ARGS("blocked", "stuck"),
		[TASK_COMPLETE] = ARGS("complete", "completed", "closed", "done", "resolved"),
		[TASK_SKIPPED] = ARGS("skipped", "superseded", "retired"),
	};

	for (enum task_state state = TASK_IN_PROGRESS; state < TASK_STATES; state++)
		if (schema_word_among(status, spellings[state]))
			return state;
	return TASK_PENDING;
}

static const char *header_status(const struct yml_node *plan)
{
	return yml_string(yml_find(plan, "header.status"));
}

static bool is_archived(const struct yml_node *plan)
{
	return schema_word_is(header_status(plan), "archived");
}

static bool is_closed(const struct yml_node *plan)
{
	return is_archived(plan) || state_named(header_status(plan)) >= TASK_COMPLETE;
}

bool plan_is_closed_early(const struct log *log)
{
	bool has_open = false;

	for (const struct entry *task = log->entries; task < log_end(log); task++)
		has_open |= state_named(yml_string(yml_get(task->node, "status"))) < TASK_COMPLETE;
	return has_open && is_closed(log->yml->root);
}

static struct plan *plan_new(const char *path, const struct yml_node *node, size_t most_tasks)
{
	struct plan *plan = g_new0(struct plan, 1);
	const char *title = yml_string(yml_find(node, "header.title"));

	plan->path = g_strdup(path);
	plan->node = node;
	plan->title = title ? title : "";
	plan->created = slice_of(yml_string(yml_find(node, "header.created")));
	plan->created.len = MIN(plan->created.len, strlen("YYYY-MM-DD"));
	plan->closed = is_closed(node);
	plan->tasks = g_new0(struct task, most_tasks + 1);
	return plan;
}

/* Takes over `key`. */
static void add_task(struct plan *plan, long number, char *key, const char *path,
		     const struct yml_node *node)
{
	const char *name = yml_string(yml_get(node, "name"));
	enum task_state state = state_named(yml_string(yml_get(node, "status")));

	/* plan.yaml has no status for it, so there a superseded task says complete. */
	if (state == TASK_COMPLETE && yml_count(yml_get(node, SUPERSEDED_BY)))
		state = TASK_SKIPPED;

	plan->tasks[plan->count++] =
		(struct task){ number, key, name ? name : "", state, path, node, g_ptr_array_new(),
			       false,  NULL };
	plan->counts[state]++;
}

const char *task_key(const char *text)
{
	if (!text || !*text || schema_word_is(text, "none"))
		return NULL;
	const char *rest = g_ascii_strncasecmp(text, "task", 4) ? text : text + 4;
	rest += strspn(rest, " #");
	while (*rest == '0' && g_ascii_isdigit(rest[1]))
		rest++;
	return g_ascii_isdigit(*rest) ? rest : text;
}

/* `keys` is a list, or one key by itself. */
static void add_needs(struct task *task, const struct yml_node *keys, GHashTable *by_key)
{
	for (size_t i = 0; i < MAX(yml_count(keys), 1); i++) {
		const char *key = task_key(yml_string(yml_count(keys) ? yml_at(keys, i) : keys));
		struct task *need = key ? g_hash_table_lookup(by_key, key) : NULL;
		if (need)
			g_ptr_array_add(task->needs, need);
		else if (key)
			task->needs_unknown = true;
	}
}

static void link_tasks(struct plan *plan)
{
	g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);

	for (size_t i = plan->count; i--;)
		g_hash_table_insert(by_key, plan->tasks[i].key, &plan->tasks[i]);
	for (struct task *task = plan->tasks; task < plan->tasks + plan->count; task++) {
		g_ptr_array_set_size(task->needs, 0);
		add_needs(task, yml_get(task->node, "depends_on"), by_key);
		for (guint i = 0, direct = task->needs->len; i < direct; i++) {
			const struct task *need = task->needs->pdata[i];
			add_needs(task, yml_get(need->node, SUPERSEDED_BY), by_key);
		}
		g_ptr_array_remove(task->needs, task);
	}
}

/* Depth first, on a stack of its own, since a chain can be as long as the plan. */
static void order_by_needs(struct plan *plan)
{
	struct task *ordered = g_new0(struct task, plan->count + 1), *out = ordered;
	g_autofree bool *met = g_new0(bool, plan->count + 1);
	g_autofree guint *followed = g_new0(guint, plan->count + 1); /* how many of its needs */
	g_autoptr(GPtrArray) stack = g_ptr_array_new();

	for (size_t i = 0; i < plan->count; i++) {
		if (!met[i])
			g_ptr_array_add(stack, &plan->tasks[i]);
		met[i] = true;
		while (stack->len) {
			struct task *task = stack->pdata[stack->len - 1];
			guint next = followed[task - plan->tasks]++;
			struct task *need =
				next < task->needs->len ? task->needs->pdata[next] : NULL;
			if (!need) {
				*out++ = *task;
				g_ptr_array_set_size(stack, (int)stack->len - 1);
			} else if (!met[need - plan->tasks]) {
				met[need - plan->tasks] = true;
				g_ptr_array_add(stack, need);
			}
		}
	}
	g_free(plan->tasks);
	plan->tasks = ordered;
	link_tasks(plan);
}

static const struct entity *current_of(const GPtrArray *plans)
{
	const struct entity *open = NULL, *complete = NULL;

	for_each_ptr(const struct entity, plan, plans)
		if (!is_closed(plan->record))
			open = plan;
		else if (!is_archived(plan->record))
			complete = plan;
	return open ? open : complete;
}

static bool load_entities(struct snapshot *snapshot, struct plan **plan, GError **err)
{
	g_autoptr(GPtrArray) plans = entity_list(snapshot, ENTITY_PLAN, NULL, err);
	const struct entity *current = plans ? current_of(plans) : NULL;

	if (!current)
		return plans;
	GPtrArray *tasks = entity_list(snapshot, ENTITY_TASK, NULL, err);
	if (!tasks)
		return false;
	*plan = plan_new(current->path, current->record, tasks->len);
	(*plan)->id = current->id;
	(*plan)->entities[0] = g_steal_pointer(&plans);
	(*plan)->entities[1] = tasks;
	for_each_ptr(const struct entity, task, tasks)
		if (!g_strcmp0(entity_owner(task), current->id))
			add_task(*plan, NO_NUMBER, g_strdup(task->id), task->path, task->record);
	link_tasks(*plan);
	order_by_needs(*plan);
	return true;
}

bool plan_load(struct project *project, struct plan **plan, GError **err)
{
	*plan = NULL;
	if (project_has_entities(project))
		return load_entities(project->files, plan, err);
	const char *path = layout_path(project->layout, KIND_PLAN, err);
	g_autoptr(Log) log = path ? log_read(project->files, &kinds[KIND_PLAN], path, err) : NULL;
	if (!log)
		return false;
	if (!yml_count(log->yml->root))
		return true;
	*plan = plan_new(path, log->yml->root, log->count);
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		add_task(*plan, entry->number,
			 entry->number == NO_NUMBER ? g_strdup("?")
						    : g_strdup_printf("%ld", entry->number),
			 (*plan)->path, entry->node);
	(*plan)->log = g_steal_pointer(&log);
	link_tasks(*plan);
	return true;
}

void plan_free(struct plan *plan)
{
	for (size_t i = 0; i < plan->count; i++) {
		g_free(plan->tasks[i].key);
		g_ptr_array_unref(plan->tasks[i].needs);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(plan->entities); i++)
		g_clear_pointer(&plan->entities[i], g_ptr_array_unref);
	log_free(plan->log);
	g_free(plan->tasks);
	g_free(plan->path);
	g_free(plan);
}

const struct task *plan_find(const struct plan *plan, const char *key)
{
	for (size_t i = 0; i < plan->count; i++)
		if (!g_strcmp0(plan->tasks[i].key, task_key(key)))
			return &plan->tasks[i];
	return NULL;
}

size_t plan_done(const struct plan *plan)
{
	return plan->counts[TASK_COMPLETE] + plan->counts[TASK_SKIPPED];
}

bool plan_is_finished(const struct plan *plan)
{
	return plan->closed || (plan->count && plan_done(plan) == plan->count);
}

static const struct task *first_ready(const struct plan *plan, enum task_state state)
{
	for (const struct task *task = plan->tasks; task < plan->tasks + plan->count; task++)
		if (task->state == state && !task->holder && !task->needs_unknown &&
		    !task_waits_for(task))
			return task;
	return NULL;
}

const struct task *plan_next(const struct plan *plan)
{
	const struct task *begun = first_ready(plan, TASK_IN_PROGRESS);

	return plan->closed ? NULL : begun ? begun : first_ready(plan, TASK_PENDING);
}

bool task_is_done(const struct task *task)
{
	return task->state == TASK_COMPLETE || task->state == TASK_SKIPPED;
}

bool task_is_superseded(const struct task *task)
{
	return task->state == TASK_SKIPPED && yml_count(yml_get(task->node, SUPERSEDED_BY));
}

long task_failures(const struct task *task)
{
	return MAX(yml_number(yml_find(task->node, "evaluation.failure_count")), 0);
}

const struct task *task_waits_for(const struct task *task)
{
	for_each_ptr(const struct task, need, task->needs)
		if (!task_is_done(need))
			return need;
	return NULL;
}
