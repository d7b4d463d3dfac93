#include "check/check.h"

#include "check/ratchet.h"
#include "check/secrets.h"
#include "git/config.h"

#define BIT(name) RULE_BIT(RULE_##name)

const struct checker *const no_checkers[] = { NULL };

struct check *check_new(struct snapshot *files, rule_set wanted,
			const struct checker *const *checkers, GError **err)
{
	struct check check = { .project = project_of(files, err),
			       .wanted = wanted,
			       .checkers = checkers };

	if (!check.project)
		return NULL;
	check.origins = origins_new();
	return g_memdup2(&check, sizeof(check));
}

void check_free(struct check *check)
{
	g_ptr_array_unref(check->origins);
	project_free(check->project);
	g_free(check);
}

bool checkers_want(const struct checker *const *checkers, const char *path)
{
	for (; *checkers; checkers++)
		if ((*checkers)->wants(path))
			return true;
	return false;
}

/* When a project turns to entities, its records bring along the faults of the flat files. */
static bool is_migrated_record(struct check *check, const struct checked_file *file)
{
	enum entity_kind_id kind = entity_kind_at(file->path);
	const struct origin *first = check->origins->len ? check->origins->pdata[0] : NULL;
	GBytes *flat;

	return kind != ENTITY_KINDS && kinds[entity_kinds[kind].kind].path && first &&
	       !entity_mode(first->files) && project_has_entities(file->project) &&
	       snapshot_read(first->files, file->project->layout->paths[entity_kinds[kind].kind],
			     &flat, NULL) &&
	       flat;
}

/* A log that gains an entry will need its limits. One that is only edited needs no setting. */
static void prepare_limits(const struct checked_file *file, const GPtrArray *past)
{
	const struct version *first = past->len ? past->pdata[0] : NULL;

	if (file->wanted & BIT(COMPACTION_DUE) && file->kind->compacts && file->log &&
	    file->log->yml && first && first->log->highest != file->log->highest)
		config_prepare(file->project->repo);
}

static bool check_artifact(struct check *check, struct checked_file *file, GError **err)
{
	bool needs_past = file->wanted & (RULES_OF_HISTORY | BIT(REFERENCE) | BIT(COMPACTION_DUE));
	g_autoptr(GError) broken = NULL;
	g_autoptr(GPtrArray) past = NULL;
	GBytes *text;

	if (is_migrated_record(check, file))
		file->wanted &=
			BIT(SYNTAX) | BIT(KEY_REPEATED) | BIT(CONFLICT_MARKER) | BIT(ENTITY_ID);
	if (!read_or_refuse(file->project->files, file->path, &text, &broken, err))
		return false;
	g_autoptr(Log) log =
		broken ? NULL : log_parse_once(file->project->repo, file->kind, text, &broken);
	file->log = log;
	file->absent = log && !text;
	if (needs_past && !(past = past_load(check->origins, file, err)))
		return false;
	if (past)
		prepare_limits(file, past);
	g_autoptr(GArray) fresh =
		past && past->len && log ? past_fresh_spans(past, log->text) : NULL;
	file->fresh = fresh;
	if (broken)
		checked_file_broken(file, text, broken);
	else
		checked_file_log(file);
	if (!past && !file->findings->len)
		return true;
	if (!past && !(past = past_load(check->origins, file, err)))
		return false;
	if (past->len)
		past_excuse(past, file);
	if (log &&
	    (!excuse_retired_gaps(file, err) || !check_history(file, past, check->horizon, err) ||
	     !check_growth(file, past, check->horizon, err)))
		return false;
	checked_file_prune(file);
	return true;
}

static bool run_checker(const struct checker *checker, struct snapshot *files, const char *path,
			GPtrArray *findings, GError **err)
{
	GBytes *text;

	return snapshot_read(files, path, &text, err) &&
	       (!text || checker->run(files, path, text, findings, err));
}

static bool check_by_checker(struct check *check, const struct checker *checker, const char *path,
			     GPtrArray *all, GError **err)
{
	g_autoptr(GPtrArray) findings = findings_new();

	if (!run_checker(checker, check->project->files, path, findings, err))
		return false;
	for (guint i = 0; findings->len && i < check->origins->len; i++) {
		const struct origin *origin = check->origins->pdata[i];
		g_autoptr(GPtrArray) old = findings_new();
		/* An old version that cannot be read excuses nothing. */
		run_checker(checker, origin->files, path, old, NULL);
		findings_excuse(findings, old, NULL);
	}
	findings_prune(findings);
	g_ptr_array_extend_and_steal(all, g_steal_pointer(&findings));
	return true;
}

/* A file that is too large, or is a link that leads outside, is for the rule `syntax`. */
static bool check_secrets(struct check *check, const char *path, GPtrArray *findings, GError **err)
{
	g_autoptr(GPtrArray) earlier = g_ptr_array_new();
	GBytes *text;

	if (!read_or_refuse(check->project->files, path, &text, NULL, err))
		return false;
	for_each_ptr(struct origin, origin, check->origins)
		g_ptr_array_add(earlier, origin->files);
	if (text)
		secrets_find(path, slice_of_bytes(text), earlier, findings);
	return true;
}

static bool check_path(struct check *check, const char *path, GPtrArray *all, GError **err)
{
	g_autoptr(GPtrArray) findings = findings_new();
	struct checked_file file = { .project = check->project,
				     .kind = project_kind(check->project, path),
				     .path = path,
				     .wanted = check->wanted,
				     .findings = findings };

	/* A folder is for check/records.h. */
	if (file.kind && !file.kind->folders && !project_freezes(file.project, file.kind) &&
	    !check_artifact(check, &file, err))
		return false;
	if (check->wanted & BIT(SECRET) && layout_is_memory(check->project->layout, path) &&
	    !check_secrets(check, path, findings, err))
		return false;
	g_ptr_array_extend_and_steal(all, g_steal_pointer(&findings));
	for (const struct checker *const *checker = check->checkers; *checker; checker++)
		if ((*checker)->wants(path) && !check_by_checker(check, *checker, path, all, err))
			return false;
	return true;
}

GPtrArray *check_list(struct check *check, GError **err)
{
	g_autoptr(GPtrArray) paths =
		layout_list(check->project->layout, check->project->files, err);

	for (const struct checker *const *checker = check->checkers; paths && *checker; checker++)
		for (const char *const *folder = (*checker)->folders; folder && *folder; folder++) {
			g_autoptr(GPtrArray) found =
				snapshot_list(check->project->files, *folder, err);
			if (!found)
				return NULL;
			for_each_ptr(const char, path, found)
				if ((*checker)->wants(path))
					g_ptr_array_add(paths, g_strdup(path));
		}
	return g_steal_pointer(&paths);
}

/* Adds the files whose faults a change to one of `paths` can bring about. */
static bool add_dependents(struct check *check, GPtrArray *paths, GError **err)
{
	const struct project *now = check->project;
	bool lost_task = false;

	for (guint i = 0, named = paths->len; i < named; i++) {
		const char *path = paths->pdata[i];
		const struct kind *kind = project_kind(now, path);
		GBytes *text;
		if (kind == &kinds[KIND_EXPERIMENTS])
			g_ptr_array_add(paths, path_beside(path, &kinds[KIND_OBJECTIVE]));
		const struct project *old = NULL;
		if (kind == &kinds[KIND_DOCS] &&
		    !(old = origin_project(check->origins->pdata[0], err)))
			return false;
		for (enum kind_id id = 0; old && id < KIND_COUNT; id++)
			if (g_strcmp0(old->layout->paths[id], now->layout->paths[id]) &&
			    layout_path(now->layout, id, NULL))
				g_ptr_array_add(paths, g_strdup(now->layout->paths[id]));
		lost_task |= entity_kind_at(path) == ENTITY_TASK &&
			     snapshot_read(now->files, path, &text, NULL) && !text;
	}
	GPtrArray *tasks =
		lost_task ? snapshot_list(now->files, entity_kinds[ENTITY_TASK].folder, err) : NULL;
	if (tasks)
		g_ptr_array_extend_and_steal(paths, tasks);
	return tasks || !lost_task;
}

GPtrArray *check_run(struct check *check, const GPtrArray *named, GError **err)
{
	g_autoptr(GPtrArray) findings = findings_new();
	g_autoptr(GPtrArray) paths = named ? paths_copy(named) : check_list(check, err);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	if (!paths || (named && check->origins->len && !add_dependents(check, paths, err)))
		return NULL;
	for_each_ptr(char, path, paths)
		if (g_hash_table_add(seen, path) && !check_path(check, path, findings, err))
			return NULL;
	findings_sort(findings);
	/* A rule takes a neighbour that cannot be read for absent. */
	return objects_are_sound(check->project->repo, err) &&
			       rules_apply_levels(check->project->repo, findings, err)
		       ? g_steal_pointer(&findings)
		       : NULL;
}
