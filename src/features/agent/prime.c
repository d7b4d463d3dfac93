#include "features/agent/prime.h"

#include "base/terminal.h"
#include "features/agent/behind.h"
#include "features/agent/bookmark.h"
#include "features/learn/consult.h"
#include "features/profile/profile.h"
#include "features/status/status.h"
#include "format/yaml/emit.h"
#include "git/changes.h"
#include "memory/objective.h"
#include "memory/supersede.h"
#include "memory/todo.h"
#include "memory/v1/read.h"

/* For a section that every capability gets. */
#define ALWAYS KIND_COUNT

enum { SESSIONS_TOLD = 2, TITLE_COLUMNS = 200, LEARNING_BYTES = 500, LEARNING_TOPIC_BYTES = 120 };

static char *text_of(const struct yml_node *node)
{
	if (yml_string(node) || yml_is_null(node))
		return g_strdup(yml_is_null(node) ? "" : yml_string(node));
	g_autoptr(cJSON) value = yml_to_json(node);
	const char *name = json_string(value, "name"), *more = json_string(value, "description");
	if (name && more)
		return g_strdup_printf("%s: %s", name, more);
	GString *flow = g_string_new(NULL);
	yml_emit_flow(flow, value);
	return g_string_free(flow, FALSE);
}

/* An item for each of `paths` that `parent` has; for a list, one for each thing in it. */
static void add_fields(struct briefing_section *section, const char *owner,
		       const struct yml_node *parent, const char *const *paths)
{
	for (; *paths; paths++) {
		const struct yml_node *node = yml_find(parent, *paths);
		bool list = yml_is(node, YML_SEQUENCE);
		for (size_t i = 0; i < (list ? yml_count(node) : 1); i++) {
			g_autofree char *text = text_of(list ? yml_at(node, i) : node);
			if (*text)
				section_add(section, "%s%s%s: %s", owner ? owner : "",
					    owner ? " " : "", *paths, text);
		}
	}
}

static void add_entry(struct briefing_section *section, const struct stored_log *stored_log,
		      const struct entry *entry, const char *note)
{
	g_autofree char *name = stored_log_cite(stored_log, entry);
	g_autofree char *headline = entry_headline(entry);
	g_autofree char *title = terminal_line(slice_of(headline), TITLE_COLUMNS);
	g_autoptr(GString) about = g_string_new_len(entry->date.ptr, (gssize)entry->date.len);

	if (note)
		g_string_append_printf(about, "%s%s", about->len ? ", " : "", note);
	if (*name && about->len)
		section_add(section, "%s (%s): %s", name, about->str, title);
	else if (*name || about->len)
		section_add(section, "%s%s: %s", name, about->str, title);
	else
		section_add(section, "%s", title);
}

/* The newest entry is followed by its `details`. */
static void add_log(struct briefing_section *section, const struct stored_log *stored_log,
		    const char *note_key, const char *const *details)
{
	g_autoptr(GHashTable) successors = stored_log ? successors_in(stored_log) : NULL;

	section->unreadable |= !stored_log;
	for (guint i = 0; stored_log && i < stored_log->newest->len; i++) {
		const struct entry *entry = stored_log->newest->pdata[i];
		g_autofree char *name = stored_log_cite(stored_log, entry);
		g_autofree char *superseded =
			successors_describe(g_hash_table_lookup(successors, name));
		add_entry(section, stored_log, entry,
			  superseded ? superseded
			  : entry_awaits_review(entry)
				  ? "awaits review"
				  : yml_string(yml_get(entry->node, note_key)));
		if (!i)
			add_fields(section, name, entry->node, details);
	}
}

/* The rest of a document is to be read where it lies. */
static void refer_to_file(struct briefing_section *section, const struct status *status,
			  const char *path, bool unmigrated)
{
	const struct repo *repo = snapshot_repo(status->files);
	g_autoptr(GPtrArray) sources = unmigrated ? v1_find_sources(status->files, NULL) : NULL;

	for (guint i = 0; sources && i < sources->len; i++) {
		const struct v1_source *source = sources->pdata[i];
		if (!strcmp(source->successor, path))
			path = source->path;
	}
	g_autofree char *reachable = g_build_filename(*repo->prefix ? repo->top : ".", path, NULL);
	section_set_command(section, "cat", reachable);
}

/* The file of that kind, or the one at `path`. */
static struct stored_log *open_file(struct briefing_section *section, const struct status *status,
				    enum kind_id id, const char *path)
{
	struct stored_log *stored_log =
		stored_log_load(status->worktree, &kinds[id], path, NULL, NULL);

	section->unreadable |= !stored_log;
	if (!section->command)
		refer_to_file(section, status, path ? path : status->layout->paths[id],
			      stored_log && stored_log->form == STORED_V1);
	return stored_log;
}

static void add_document(struct briefing_section *section, const struct status *status,
			 enum kind_id id, const char *path, const char *const *keys)
{
	g_autoptr(StoredLog) file = open_file(section, status, id, path);

	if (file)
		add_fields(section, NULL, file->log->yml->root, keys);
}

static void tell_next(struct briefing_section *section, const struct status *status)
{
	const struct action *next = &status->next;
	g_autofree char *text = terminal_line(slice_of(next->text), TITLE_COLUMNS);

	if (next->command)
		section_add(section, "%s: %s; see `%s`", next->capability, text, next->command);
	else
		section_add(section, "%s: %s", next->capability, text);
}

static void tell_attention(struct briefing_section *section, const struct status *status)
{
	for_each_ptr(const struct notice, notice, status->notices)
		section_add(section, "%s%s%s", notice->text, notice->advice ? "; " : "",
			    notice->advice ? notice->advice : "");
}

static void tell_sessions(struct briefing_section *section, const struct status *status)
{
	static const char *const parts[][2] = { { "", "timestamp" },
						{ " in ", "runtime" },
						{ " on ", "branch" },
						{ ": ", "summary" } };
	g_autoptr(cJSON) bookmarks = bookmarks_load(snapshot_repo(status->files));

	for (int i = 0; i < MIN(cJSON_GetArraySize(bookmarks), SESSIONS_TOLD); i++) {
		g_autoptr(GString) line = g_string_new(NULL);
		for (size_t part = 0; part < G_N_ELEMENTS(parts); part++) {
			const char *text =
				json_string(cJSON_GetArrayItem(bookmarks, i), parts[part][1]);
			if (text)
				g_string_append_printf(line, "%s%s", parts[part][0], text);
		}
		section_add(section, "%s", line->str);
	}
}

static void add_task(struct briefing_section *section, const struct task *task)
{
	const struct task *awaited = task_waits_for(task);

	section_add(section, "Task %s (%s%s%s): %s", task->key, task_state_names[task->state],
		    awaited ? ", waits for Task " : "", awaited ? awaited->key : "", task->name);
}

static void tell_plan(struct briefing_section *section, const struct status *status)
{
	const struct plan *plan = status->plan;

	section->unreadable = status->plan_unreadable;
	if (!plan)
		return;
	if (plan->count)
		section_add(section, "%s: %zu of %zu tasks done", plan->title, plan_done(plan),
			    plan->count);
	else
		section_add(section, "%s: no tasks yet", plan->title);
	if (plan_is_finished(plan))
		return;
	const struct task *next = plan_next(plan);
	if (next) {
		g_autofree char *name = g_strconcat("Task ", next->key, NULL);
		add_task(section, next);
		add_fields(section, name, next->node, ARGS("acceptance"));
	}
	add_fields(section, NULL, plan->node, ARGS("what", "constraints"));
	for (const struct task *task = plan->tasks; task < plan->tasks + plan->count; task++)
		if (task != next && !task_is_done(task))
			add_task(section, task);
}

/* The file of that kind in the folder of the open objective, or NULL. */
static char *objective_file(const struct status *status, enum kind_id id)
{
	const char *name = status->objective.name;
	g_autofree char *path = name ? objective_choose(status->worktree, name, NULL) : NULL;

	return path && id == KIND_EXPERIMENTS ? objective_log_path(path) : g_steal_pointer(&path);
}

static void tell_objective(struct briefing_section *section, const struct status *status)
{
	const struct active_objective *objective = &status->objective;
	g_autofree char *path = objective_file(status, KIND_OBJECTIVE);

	if (!path)
		return;
	section_add(section, "%s (%s): %zu of %zu experiments kept", objective->title,
		    objective->name, objective->kept, objective->experiments);
	add_document(section, status, KIND_OBJECTIVE, path,
		     ARGS("objective.description", "metric", "objective.measurement",
			  "objective.constraints", "baseline.description", "scope"));
}

static void tell_experiments(struct briefing_section *section, const struct status *status)
{
	g_autofree char *path = objective_file(status, KIND_EXPERIMENTS);
	g_autoptr(StoredLog) log = path ? open_file(section, status, KIND_EXPERIMENTS, path) : NULL;

	if (!log)
		return;
	section_set_command(section, PROGRAM "log experiments --objective", status->objective.name);
	add_log(section, log, "status", ARGS("metric", "next"));
}

static void tell_progress(struct briefing_section *section, const struct status *status)
{
	add_log(section, status->cycles, "type", ARGS("next", "discovered"));
}

/* Whoever reads cycles may write or judge one. A broken docs.yaml is told under attention. */
static void tell_verification(struct briefing_section *section, const struct status *status)
{
	add_document(section, status, KIND_DOCS, NULL,
		     ARGS("verification_entrypoint", "verification_budget",
			  "conventions.verification_entrypoint",
			  "conventions.verification_budget"));
	section->unreadable = false;
}

static void tell_decisions(struct briefing_section *section, const struct status *status)
{
	add_log(section, status->decisions, "confidence", ARGS(NULL));
}

static void tell_todo(struct briefing_section *section, const struct status *status)
{
	section->unreadable = !status->todo;
	for (enum todo_section severity = 0; status->todo && severity < TODO_RESOLVED; severity++)
		for_each_ptr(const struct entry, item, status->todo->newest)
			if (todo_state(item) == severity)
				add_entry(section, status->todo, item,
					  todo_section_names[severity]);
}

static void tell_health(struct briefing_section *section, const struct status *status)
{
	const struct entry *audit = status->health.audit;

	section->unreadable = !status->audits;
	if (!audit)
		return;
	g_autofree char *name = stored_log_cite(status->audits, audit);
	section_set_command(section, PROGRAM "show", name);
	add_entry(section, status->audits, audit, status->health.stale ? "stale" : NULL);
	add_fields(section, NULL, audit->node, ARGS("grades"));
	const struct yml_node *dimensions = yml_get(audit->node, "dimension_details");
	for (size_t i = 0; i < yml_count(dimensions); i++) {
		const struct yml_node *findings = yml_get(yml_at(dimensions, i), "findings");
		for (size_t j = 0; j < yml_count(findings); j++) {
			const char *severity = yml_string(yml_get(yml_at(findings, j), "severity"));
			const char *heading = yml_string(yml_get(yml_at(findings, j), "heading"));
			if (severity && heading)
				section_add(section, "%s: %s", severity, heading);
		}
	}
}

static void tell_changelog(struct briefing_section *section, const struct status *status)
{
	g_autoptr(StoredLog) changelog = open_file(section, status, KIND_CHANGELOG, NULL);

	for (size_t i = 0; changelog && i < changelog->log->count; i++) {
		const struct entry *line = &changelog->log->entries[i];
		if (changelog_is_unreleased(line->block))
			section_add(section, "Unreleased: %.*s", SLICE_ARGS(line->title));
	}
}

static void tell_design(struct briefing_section *section, const struct status *status)
{
	g_autoptr(StoredLog) design = open_file(section, status, KIND_DESIGN, NULL);
	g_autoptr(GString) headings = g_string_new(NULL);

	for (size_t i = 0; design && i < design->log->md->count; i++) {
		const struct md_block *block = &design->log->md->blocks[i];
		if (block->level == 2)
			g_string_append_printf(headings, "%s%.*s", headings->len ? ", " : "",
					       SLICE_ARGS(block->content));
	}
	if (headings->len)
		section_add(section, "%s covers: %s", design->path, headings->str);
}

/* Each in a fence of its own, since the budget may end after any of them. */
static void add_learnings(struct briefing_section *section, const struct consultation *found,
			  size_t limit)
{
	for_each_ptr(const struct learning, learning, found->learnings) {
		g_autofree char *text = learning_format_fenced(learning, limit);
		section_add_block(section, text);
	}
	for_each_ptr(const struct learning, learning, found->excluded)
		section_add(section, "Withheld %s: %s", learning->path, learning->unfit);
	section->beyond = (guint)found->more;
}

static struct consultation *consult_on_work(const struct status *status)
{
	g_autoptr(GPtrArray) changes =
		changes_in_worktree(snapshot_repo(status->files), ARGS(NULL), NULL);
	g_autofree const char **paths = g_new0(const char *, changes ? changes->len + 1 : 1);

	for (guint i = 0; changes && i < changes->len; i++)
		paths[i] = ((const struct file_change *)changes->pdata[i])->path;
	return consult(status->files, paths, status->next.text, NULL);
}

/* Those on the next action or the uncommitted files; failing that, a glimpse of the best. */
static void tell_learnings(struct briefing_section *section, const struct status *status)
{
	g_autoptr(Consultation) best = consult(status->files, NULL, NULL, NULL);
	g_autoptr(Consultation) matching = best && best->all->len ? consult_on_work(status) : NULL;

	section->unreadable = !best;
	if (matching && matching->learnings->len)
		add_learnings(section, matching, LEARNING_BYTES);
	else if (best)
		add_learnings(section, best, LEARNING_TOPIC_BYTES);
}

static void tell_profile(struct briefing_section *section,
			 const struct status *status G_GNUC_UNUSED)
{
	static const char *const weights[] = { "Strong constraint", "Leaning", "Suggestion" };
	g_autofree char *path = profile_path();
	g_autoptr(Profile) profile = NULL;

	section->unreadable = !profile_load(path, &profile, NULL);
	for (guint i = 0; profile && i < profile->habits->len; i++) {
		const struct habit *habit = profile->habits->pdata[i];
		section_add(section, "%s (%d): %s%s%s", weights[habit->weight], habit->effective,
			    habit->title, habit->rule ? ": " : "", habit->rule ? habit->rule : "");
	}
}

static const struct topic {
	const char *name;
	const char *command; /* NULL if the rest is in a file */
	enum kind_id kind;   /* that a capability must read to get it */
	unsigned pace;
	void (*tell)(struct briefing_section *section, const struct status *status);
	const char *const *keys; /* with no `tell`: the fields to take from the file of that kind */
} topics[] = {
	{ "next", PROGRAM "status", ALWAYS, 1, .tell = tell_next },
	{ "attention", PROGRAM "status", ALWAYS, 4, .tell = tell_attention },
	{ "plan", PROGRAM "plan show", KIND_PLAN, 4, .tell = tell_plan },
	{ "objective", NULL, KIND_OBJECTIVE, 2, .tell = tell_objective },
	{ "experiments", PROGRAM "log experiments", KIND_EXPERIMENTS, 3, .tell = tell_experiments },
	{ "progress", PROGRAM "log cycles", KIND_PROGRESS, 2, .tell = tell_progress },
	{ "verification", NULL, KIND_PROGRESS, 2, .tell = tell_verification },
	{ "decisions", PROGRAM "log decisions", KIND_DECISIONS, 2, .tell = tell_decisions },
	{ "todo", PROGRAM "todo list", KIND_TODO, 3, .tell = tell_todo },
	{ "profile", PROGRAM "profile", ALWAYS, 3, .tell = tell_profile },
	{ "learnings", PROGRAM "learn consult", ALWAYS, 2, .tell = tell_learnings },
	{ "sessions", PROGRAM "prime --budget 5000", ALWAYS, 1, .tell = tell_sessions },
	{ "vision", NULL, KIND_VISION, 1, .keys = ARGS("north_star", "direction", "principles") },
	{ "health", PROGRAM "log audits", KIND_HEALTH, 1, .tell = tell_health },
	{ "docs", NULL, KIND_DOCS, 1, .keys = ARGS("conventions", "coverage", "last_audit") },
	{ "design", NULL, KIND_DESIGN, 1, .tell = tell_design },
	{ "changelog", NULL, KIND_CHANGELOG, 1, .tell = tell_changelog },
};

static void tell_records(struct briefing *briefing, const struct record_folder *folder)
{
	g_autofree char *command = g_strconcat(PROGRAM "log ", folder->kind->name, NULL);
	struct briefing_section *section =
		briefing_add_section(briefing, folder->kind->name, command, 2);

	for_each_ptr(const struct record, record, folder->newest) {
		g_autofree char *title = terminal_line(slice_of(record->title), TITLE_COLUMNS);
		if (*record->status)
			section_add(section, "%s (%s): %s", record->name, record->status, title);
		else
			section_add(section, "%s: %s", record->name, title);
	}
	section->beyond = folder->count - folder->newest->len;
}

struct briefing *briefing_gather(struct repo *repo, const struct capability *capability,
				 GError **err)
{
	g_autoptr(Status) status = status_load(repo, err);

	if (!status)
		return NULL;
	struct briefing *briefing = briefing_new(status->project, capability->name);
	for (const struct topic *topic = topics; topic < topics + G_N_ELEMENTS(topics); topic++) {
		if (topic->kind != ALWAYS && !capability_reads(capability, topic->kind))
			continue;
		struct briefing_section *section =
			briefing_add_section(briefing, topic->name, topic->command, topic->pace);
		if (topic->tell)
			topic->tell(section, status);
		else
			add_document(section, status, topic->kind, NULL, topic->keys);
	}
	for_each_ptr(const struct record_folder, folder, status->records)
		tell_records(briefing, folder);
	g_autofree char *learnings = g_build_filename(repo->top, LEARNINGS_FOLDER, NULL);
	briefing->idle = status->empty && !g_file_test(learnings, G_FILE_TEST_IS_DIR);
	briefing_add_behind(briefing, repo);
	return briefing;
}
