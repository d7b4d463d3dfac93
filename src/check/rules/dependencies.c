/* The dependencies among tasks, in a plan file or between entities. */
#include "check/file.h"
#include "memory/plan.h"

/* `depends_on` is a list, or one key by itself. */
static size_t need_count(const struct yml_node *task)
{
	const struct yml_node *needs = yml_get(task, "depends_on");

	return yml_is(needs, YML_SEQUENCE) ? needs->count : !yml_is_null(needs);
}

static const struct yml_node *need_at(const struct yml_node *task, size_t index)
{
	const struct yml_node *needs = yml_get(task, "depends_on");

	return needs->kind == YML_SEQUENCE ? yml_at(needs, index) : needs;
}

struct graph {
	struct checked_file *file;
	GHashTable *numbered; /* number -> entry; NULL among entities */
	GHashTable *states;   /* task -> enum state */
};

enum state { UNSEEN, ON_PATH, FINISHED };

static const struct yml_node *task_named(const struct graph *graph, const char *key)
{
	guint64 number;

	if (!graph->numbered) {
		g_autofree char *path = entity_is_id(key) ? entity_path(ENTITY_TASK, key) : NULL;
		const struct log *log =
			path ? neighbour_log(graph->file, graph->file->kind, path) : NULL;
		return log ? yml_get(log->yml->root, ENTITY_RECORD) : NULL;
	}
	if (!g_ascii_string_to_unsigned(key, 10, 0, G_MAXINT32, &number, NULL))
		return NULL;
	const struct entry *entry = g_hash_table_lookup(graph->numbered, GINT_TO_POINTER(number));
	return entry ? entry->node : NULL;
}

/* NULL if there is no such task, or if `need` only says "none". */
static const struct yml_node *follow(const struct graph *graph, const struct yml_node *need)
{
	const char *key = task_key(yml_string(need));

	return key ? task_named(graph, key) : NULL;
}

static void check_needs(struct graph *graph, const struct entry *entry, const struct yml_node *task)
{
	for (size_t i = 0; i < need_count(task); i++) {
		const struct yml_node *need = need_at(task, i);
		if (follow(graph, need) ||
		    (need->kind == YML_SCALAR && !task_key(yml_string(need))))
			continue;
		g_autofree char *key = checked_file_quote(slice_of(yml_string(need)));
		checked_file_flag(graph->file, RULE_DEPENDENCY_MISSING, entry, need->start,
				  "%sdepends on '%s', which is no task", entry ? "" : "the task ",
				  key);
	}
}

struct step {
	const struct yml_node *task;
	size_t followed;
};

/* The last of `path` closes a loop to `start`. An entity answers only for a loop through itself. */
static void flag_loop(struct graph *graph, const GArray *path, const struct yml_node *start)
{
	const struct step *first = &g_array_index(path, struct step, 0);
	const struct step *last = &g_array_index(path, struct step, path->len - 1);
	const struct step *blamed = graph->numbered ? last : first;
	const struct yml_node *need = need_at(blamed->task, blamed->followed - 1);
	g_autofree char *key = checked_file_quote(slice_of(yml_string(need)));

	/* Which task closes a loop depends on their order, so none is the finding's subject. */
	if (graph->numbered || start == first->task)
		checked_file_flag(graph->file, RULE_DEPENDENCY_CYCLE, NULL, need->start,
				  "depending on '%s' makes the task wait for itself", key);
}

static void enter(struct graph *graph, GArray *path, const struct yml_node *task)
{
	struct step step = { task, 0 };

	g_array_append_val(path, step);
	g_hash_table_insert(graph->states, (void *)task, GINT_TO_POINTER(ON_PATH));
}

/* Depth first, on a stack of its own, since a chain can be as long as the plan. */
static void find_loops(struct graph *graph, const struct yml_node *root)
{
	g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(struct step));

	if (!g_hash_table_contains(graph->states, root))
		enter(graph, path, root);
	while (path->len) {
		struct step *step = &g_array_index(path, struct step, path->len - 1);
		if (step->followed == need_count(step->task)) {
			g_hash_table_insert(graph->states, (void *)step->task,
					    GINT_TO_POINTER(FINISHED));
			g_array_set_size(path, path->len - 1);
			continue;
		}
		const struct yml_node *next = follow(graph, need_at(step->task, step->followed++));
		enum state state = GPOINTER_TO_INT(g_hash_table_lookup(graph->states, next));
		if (next && state == UNSEEN)
			enter(graph, path, next);
		else if (state == ON_PATH)
			flag_loop(graph, path, next);
	}
}

void check_dependencies(struct checked_file *file)
{
	const struct log *log = file->log;
	g_autoptr(GHashTable) numbered = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) states = g_hash_table_new(NULL, NULL);
	struct graph graph = { file, numbered, states };

	for (size_t i = log->count; i--;)
		g_hash_table_insert(numbered, GINT_TO_POINTER(log->entries[i].number),
				    &log->entries[i]);
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
		check_needs(&graph, entry, entry->node);
		find_loops(&graph, entry->node);
	}
}

void check_entity_dependencies(struct checked_file *file, const struct yml_node *record)
{
	g_autoptr(GHashTable) states = g_hash_table_new(NULL, NULL);
	struct graph graph = { file, NULL, states };
	/* Others reach this task through the project, which may hold another copy of it. */
	const struct log *own = neighbour_log(file, file->kind, file->path);

	check_needs(&graph, NULL, record);
	if (own && yml_get(own->yml->root, ENTITY_RECORD))
		find_loops(&graph, yml_get(own->yml->root, ENTITY_RECORD));
}
