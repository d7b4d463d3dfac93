#include "features/status/status.h"

#include "check/check.h"
#include "check/stale.h"
#include "features/status/parts.h"
#include "git/cache.h"
#include "git/config.h"
#include "git/operation.h"
#include "history/stale-recent.h"
#include "memory/objective.h"
#include "memory/schema.h"
#include "memory/supersede.h"
#include "memory/todo.h"
#include "memory/v1/read.h"

static struct stored_log *load_log(struct status *status, enum kind_id id, const char *path)
{
	GError *fault = NULL;
	struct stored_log *stored_log =
		stored_log_load(status->worktree, &kinds[id], path, status->faults, &fault);

	if (!stored_log)
		g_ptr_array_add(status->faults, fault);
	return stored_log;
}

/* One that has been superseded no longer holds, so there is nothing to review. */
static void find_reviews(struct status *status)
{
	g_autoptr(GHashTable) successors = successors_in(status->decisions);

	for_each_ptr(struct entry, decision, status->decisions->newest) {
		g_autofree char *name = entry_awaits_review(decision)
						? stored_log_cite(status->decisions, decision)
						: NULL;
		if (name && !g_hash_table_contains(successors, name))
			g_ptr_array_add(status->reviews, decision);
	}
}

static void load_logs(struct status *status)
{
	GError *fault = NULL;

	status->decisions = load_log(status, KIND_DECISIONS, NULL);
	status->cycles = load_log(status, KIND_PROGRESS, NULL);
	status->audits = load_log(status, KIND_HEALTH, NULL);
	status->todo = load_log(status, KIND_TODO, NULL);
	status->plan_unreadable = !plan_load(status->worktree, &status->plan, &fault);
	if (fault)
		g_ptr_array_add(status->faults, fault);

	if (status->todo)
		status->top_todo = todo_count(status->todo->log, status->todo_counts);
	if (status->cycles && status->cycles->newest->len)
		status->last_cycle = status->cycles->newest->pdata[0];
	if (status->decisions)
		find_reviews(status);
}

/* NULL if it is absent or broken, which the rules tell of. */
static const struct yml_node *read_document(struct status *status, enum kind_id id,
					    const char *path)
{
	const struct log *log;

	return project_log(status->worktree, &kinds[id], path, &log, NULL) && log ? log->yml->root
										  : NULL;
}

static void name_project(struct status *status)
{
	const struct yml_node *vision =
		read_document(status, KIND_VISION, status->layout->paths[KIND_VISION]);
	const char *name = yml_string(yml_get(vision, "project_name"));

	status->project = name ? g_strdup(name) : g_path_get_basename(status->repo->top);
}

/* Of several that are open, the one with the latest experiment. */
static void find_objective(struct status *status)
{
	g_autoptr(GPtrArray) paths = objectives_list(status->worktree, NULL);
	long latest = NO_DAY;

	for (guint n = 0; paths && n < paths->len; n++) {
		const char *path = paths->pdata[n];
		g_autoptr(StoredLog) file =
			stored_log_load(status->worktree, &kinds[KIND_OBJECTIVE], path, NULL, NULL);
		const struct yml_node *root = file ? file->log->yml->root : NULL;
		if (!root || objective_is_closed(file->log))
			continue;
		g_autofree char *log_path = objective_log_path(path);
		g_autoptr(StoredLog) runs = load_log(status, KIND_EXPERIMENTS, log_path);
		const struct entry *last =
			runs && runs->newest->len ? runs->newest->pdata[0] : NULL;
		long day = last ? day_of(last->date) : NO_DAY;
		if (status->objective.name && day <= latest)
			continue;
		latest = day;
		const char *title = yml_string(yml_find(root, "header.title"));
		g_free(status->objective.name);
		g_free(status->objective.title);
		status->objective = (struct active_objective){ objective_name(path),
							       g_strdup(title ? title : ""), 0, 0 };
		for (guint i = 0; last && i < runs->newest->len; i++) {
			const struct entry *run = runs->newest->pdata[i];
			status->objective.experiments++;
			status->objective.kept +=
				schema_word_is(yml_string(yml_get(run->node, "status")), "kept");
		}
	}
}

static bool has_form(const struct stored_log *stored_log, enum stored_log_form form)
{
	return stored_log && stored_log->form == form;
}

static void find_unmigrated(struct status *status)
{
	const struct stored_log *logs[] = { status->decisions, status->cycles, status->audits };
	size_t absent = 0, markdown = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
		absent += has_form(logs[i], STORED_ABSENT);
		markdown += has_form(logs[i], STORED_V1);
	}
	g_autoptr(GPtrArray) sources = markdown || absent == G_N_ELEMENTS(logs)
					       ? v1_find_sources(status->files, NULL)
					       : NULL;
	for (guint i = 0; sources && i < sources->len; i++) {
		const struct v1_source *source = sources->pdata[i];
		GBytes *successor;
		if (snapshot_read(status->files, source->successor, &successor, NULL) && !successor)
			g_ptr_array_add(status->unmigrated, g_strdup(source->path));
	}
}

static bool is_blank(const struct stored_log *stored_log)
{
	return stored_log && !stored_log->log->count;
}

static bool is_empty(const struct status *status)
{
	return is_blank(status->decisions) && is_blank(status->cycles) &&
	       is_blank(status->audits) && status->todo && !status->top_todo &&
	       !status->todo_counts[TODO_RESOLVED] && !status->plan && !status->objective.name &&
	       !status->roadmaps->active->len && !status->unmigrated->len && !status->faults->len;
}

/* Archived plans are left to `check`: nothing here is read from them. */
static bool run_check(struct status *status, const GPtrArray *paths, GError **err)
{
	g_autoptr(Check) check = check_new(status->files, RULES_QUICK, no_checkers, err);
	g_autoptr(GPtrArray) live = g_ptr_array_new();

	if (!check)
		return false;
	for_each_ptr(char, path, paths) {
		const struct kind *kind = project_kind(status->worktree, path);
		if (kind->id != KIND_ARCHIVE && !kind->foreign)
			g_ptr_array_add(live, path);
	}
	return (status->findings = check_run(check, live, err));
}

/* The settings of the rules can be broken too. */
static void check_files(struct status *status, const GPtrArray *paths)
{
	GError *fault = NULL;

	if (!run_check(status, paths, &fault) || !config_load(status->repo, &fault))
		g_ptr_array_add(status->faults, fault);
	if (!status->findings)
		status->findings = findings_new();
}

/* What an operation brings is settled when it ends, and a broken file is to be mended first. */
static void find_stale_mentions(struct status *status)
{
	GError *fault = NULL;

	if (!status->is_busy && !status->faults->len &&
	    !check_stale(stale_find_quickly(status->worktree, NULL, NULL, &fault), status->worktree,
			 status->stale_mentions, &fault))
		g_ptr_array_add(status->faults, fault);
}

/* A docs.yaml that cannot be read maps nothing, like one that does not parse. */
static bool open_project(struct status *status, GError **err)
{
	GError *fault = NULL;

	if (!(status->worktree = project_of(status->files, &fault))) {
		g_ptr_array_add(status->faults, fault);
		snapshot_put(status->files, kinds[KIND_DOCS].path, NULL);
		status->worktree = project_of(status->files, err);
	}
	status->layout = status->worktree ? status->worktree->layout : NULL;
	return status->worktree;
}

static struct status *status_new(struct repo *repo)
{
	struct status *status = g_new0(struct status, 1);

	status->repo = repo;
	status->files = snapshot_of_worktree(repo);
	status->head = snapshot_of_commit(repo, "HEAD");
	status->faults = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
	status->unmigrated = g_ptr_array_new_with_free_func(g_free);
	status->uncommitted = g_ptr_array_new_with_free_func(g_free);
	status->stale = g_ptr_array_new_with_free_func(g_free);
	status->notices = g_ptr_array_new_with_free_func(notice_free);
	status->moves = g_array_new(FALSE, FALSE, sizeof(struct new_entry));
	status->reviews = g_ptr_array_new();
	status->stale_mentions = findings_new();
	return status;
}

struct status *status_load(struct repo *repo, GError **err)
{
	/* These two come up while the files are parsed, and usually no other process follows. */
	objects_prepare(repo);
	config_prepare(repo);
	cache_allow_files(repo);

	g_autoptr(Status) status = status_new(repo);
	const GPtrArray *paths;
	g_auto(Operation) operation = { 0 };
	if (!operation_read(repo, &operation, err) || !open_project(status, err) ||
	    !(paths = project_paths(status->worktree, err)) ||
	    !(status->roadmaps = roadmaps_load(status->files, err)))
		return NULL;
	status->is_busy = operation_is_under_way(&operation);
	status->entities = project_has_entities(status->worktree);
	name_project(status);
	load_logs(status);
	status_prepare_moves(status);
	find_objective(status);
	find_unmigrated(status);
	status->empty = is_empty(status);
	status_find_health(status);
	check_files(status, paths);
	if (!status_load_records(status, err))
		return NULL;
	find_stale_mentions(status);
	if (!status_find_uncommitted(status, paths, err) || !status_find_stale(status, err) ||
	    !status_foresee_moves(status, err) || !status_find_flights(status, err))
		return NULL;
	status_gather_notices(status);
	status_choose_next(status);
	return g_steal_pointer(&status);
}

void status_free(struct status *status)
{
	g_free(status->next.text);
	g_free(status->next.command);
	g_free(status->objective.name);
	g_free(status->objective.title);
	g_free(status->project);
	g_free(status->moves_against);
	g_array_unref(status->moves);
	g_clear_pointer(&status->flights, g_ptr_array_unref);
	g_clear_pointer(&status->siblings, g_ptr_array_unref);
	g_ptr_array_unref(status->notices);
	g_ptr_array_unref(status->stale);
	g_ptr_array_unref(status->stale_mentions);
	g_ptr_array_unref(status->uncommitted);
	g_ptr_array_unref(status->unmigrated);
	g_ptr_array_unref(status->reviews);
	g_ptr_array_unref(status->faults);
	g_clear_pointer(&status->findings, g_ptr_array_unref);
	g_clear_pointer(&status->records, g_ptr_array_unref);
	g_clear_pointer(&status->roadmaps, roadmaps_free);
	g_clear_pointer(&status->plan, plan_free);
	g_clear_pointer(&status->decisions, stored_log_free);
	g_clear_pointer(&status->cycles, stored_log_free);
	g_clear_pointer(&status->audits, stored_log_free);
	g_clear_pointer(&status->todo, stored_log_free);
	project_free(status->worktree);
	snapshot_free(status->head);
	snapshot_free(status->files);
	g_free(status);
}
