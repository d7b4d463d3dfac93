#include "check/check.h"

#include "check/ratchet.h"
#include "check/secrets.h"
#include "git/config.h"

struct check {
	struct shelf shelf;
	rule_set wanted;
	const struct checker *const *checkers;
	GPtrArray *origins;
	char *footing;
	bool tasks_listed;
};

struct check *check_new(struct snapshot *files, const struct layout *layout, rule_set wanted,
			GError **err)
{
	static const struct checker *const none[] = { NULL };
	g_autoptr(Check) check = g_new0(struct check, 1);

	shelf_init(&check->shelf, files, layout);
	check->wanted = wanted;
	check->checkers = none;
	check->origins = g_ptr_array_new_with_free_func((GDestroyNotify)origin_free);
	return shelf_layout(&check->shelf, err) ? g_steal_pointer(&check) : NULL;
}

void check_free(struct check *check)
{
	g_ptr_array_unref(check->origins);
	shelf_clear(&check->shelf);
	g_free(check->footing);
	g_free(check);
}

bool checkers_want(const struct checker *const *checkers, const char *path)
{
	for (; *checkers; checkers++)
		if ((*checkers)->wants(path))
			return true;
	return false;
}

void check_use(struct check *check, const struct checker *const *checkers)
{
	check->checkers = checkers;
}

void check_lend(struct check *check, const char *path, const struct log *log)
{
	g_hash_table_insert(check->shelf.logs, g_strdup(path), (void *)log);
}

static struct origin *add_commit(struct check *check, enum origin_kind kind, const char *commit)
{
	struct snapshot *files = snapshot_of_commit(snapshot_repo(check->shelf.files), commit);
	struct origin *origin = origin_new(kind, files, commit);

	g_ptr_array_add(check->origins, origin);
	return origin;
}

void check_add_parent(struct check *check, const char *commit)
{
	add_commit(check, ORIGIN_PARENT, commit);
}

void check_add_side(struct check *check, const char *commit, const char *base)
{
	add_commit(check, ORIGIN_SIDE, commit)->base = g_strdup(base);
}

void check_add_draft(struct check *check, struct snapshot *draft)
{
	g_ptr_array_add(check->origins, origin_new(ORIGIN_DRAFT, draft, NULL));
}

void check_rewind(struct check *check, const char *footing)
{
	check->footing = g_strdup(footing);
}

/* Sets review->log; or `*broken`, if the file is refused or does not parse. */
static bool open_file(struct checked_file *file, GBytes **text, GError **broken, GError **err)
{
	struct shelf *shelf = file->shelf;

	*text = NULL;
	if ((file->log = g_hash_table_lookup(shelf->logs, file->path)))
		return true;
	if (!snapshot_read(shelf->files, file->path, text, broken))
		return g_error_matches(*broken, AGENTERA_ERROR, ERROR_REFUSED) ||
		       error_fatal(err, "%s", (*broken)->message);
	struct log *log = log_parse(file->kind, *text, broken);
	g_ptr_array_add(shelf->owned, log);
	if (*text)
		g_hash_table_insert(shelf->logs, g_strdup(file->path), log);
	file->log = log;
	file->absent = !*text;
	return true;
}

#define BIT(name) RULE_BIT(RULE_##name)
#define RULES_OF_HISTORY (BIT(NUMBER_REUSED) | BIT(ENTRY_RENUMBERED) | BIT(ENTRY_REMOVED))

/* When a project turns to entities, its records bring along the faults of the flat files. */
static bool is_migrated_record(struct check *check, const struct checked_file *file)
{
	enum entity_kind_id kind = entity_kind_at(file->path);
	struct origin *first = check->origins->len ? check->origins->pdata[0] : NULL;
	GBytes *flat;

	return kind != ENTITY_KINDS && first && !shelf_has_entities(&first->shelf) &&
	       shelf_has_entities(file->shelf) &&
	       snapshot_read(first->shelf.files,
			     file->shelf->layout->paths[entity_kinds[kind].kind], &flat, NULL) &&
	       flat;
}

static bool check_against(struct check *check, struct checked_file *file, const GPtrArray *past,
			  GError **err)
{
	if (past->len)
		past_excuse(past, file);
	if (!file->log)
		return true;
	if (!excuse_retired_gaps(file, err))
		return false;
	if (past->len && file->wanted & RULES_OF_HISTORY &&
	    !check_history(file, past, check->footing, err))
		return false;
	if (file->wanted & BIT(COMPACTION_DUE) && !check_growth(file, past, check->footing, err))
		return false;
	checked_file_prune(file);
	return true;
}

/* A log that gains an entry will need its limits. One that is only edited needs no setting. */
static void prepare_limits(const struct checked_file *file, const GPtrArray *past)
{
	const struct version *first = past->len ? past->pdata[0] : NULL;

	if (file->wanted & BIT(COMPACTION_DUE) && file->kind->compacts && file->log &&
	    file->log->yml && first && first->log->highest != file->log->highest)
		config_prepare(snapshot_repo(file->shelf->files));
}

static bool check_artifact(struct check *check, struct checked_file *file, GError **err)
{
	bool needs_past = file->wanted & (RULES_OF_HISTORY | BIT(REFERENCE) | BIT(COMPACTION_DUE));
	g_autoptr(GError) broken = NULL;
	g_autoptr(GPtrArray) past = NULL;
	GBytes *text;

	if (entity_replaces(file->kind) && shelf_has_entities(file->shelf))
		return true;
	if (is_migrated_record(check, file))
		file->wanted &=
			BIT(SYNTAX) | BIT(KEY_REPEATED) | BIT(CONFLICT_MARKER) | BIT(ENTITY_ID);
	if (!open_file(file, &text, &broken, err) ||
	    (needs_past && !(past = past_load(check->origins, file, err))))
		return false;
	if (past)
		prepare_limits(file, past);
	g_autoptr(GArray) fresh =
		past && past->len && file->log ? past_fresh_spans(past, file->log->text) : NULL;
	file->fresh = fresh;
	if (broken)
		checked_file_broken(file, text, broken);
	else
		checked_file_log(file);
	checked_file_spare_own_style(file);
	file->fresh = NULL;
	if (!past && file->findings->len && !(past = past_load(check->origins, file, err)))
		return false;
	return !past || check_against(check, file, past, err);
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

	if (!run_checker(checker, check->shelf.files, path, findings, err))
		return false;
	for (guint i = 0; findings->len && i < check->origins->len; i++) {
		const struct origin *origin = check->origins->pdata[i];
		g_autoptr(GPtrArray) old = findings_new();
		/* An old version that cannot be read excuses nothing. */
		run_checker(checker, origin->shelf.files, path, old, NULL);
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
	g_autoptr(GError) failure = NULL;
	GBytes *text;

	if (!snapshot_read(check->shelf.files, path, &text, &failure))
		return g_error_matches(failure, AGENTERA_ERROR, ERROR_REFUSED) ||
		       error_fatal(err, "%s", failure->message);
	for_each_ptr(struct origin, origin, check->origins)
		g_ptr_array_add(earlier, origin->shelf.files);
	if (text)
		secrets_find(path, slice_of_bytes(text), earlier, findings);
	return true;
}

static bool check_path(struct check *check, const char *path, GPtrArray *all, GError **err)
{
	g_autoptr(GPtrArray) findings = findings_new();
	struct checked_file file = { .shelf = &check->shelf,
				     .kind = layout_classify(check->shelf.layout, path),
				     .path = path,
				     .wanted = check->wanted,
				     .findings = findings };

	if (file.kind && !check_artifact(check, &file, err))
		return false;
	if (check->wanted & BIT(SECRET) && layout_is_memory(check->shelf.layout, path) &&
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
	g_autoptr(GPtrArray) paths = layout_list(check->shelf.layout, check->shelf.files, err);

	for (const struct checker *const *checker = check->checkers; paths && *checker; checker++)
		for (const char *const *folder = (*checker)->folders; folder && *folder; folder++) {
			g_autoptr(GPtrArray) found =
				snapshot_list(check->shelf.files, *folder, err);
			if (!found)
				return NULL;
			for_each_ptr(const char, path, found)
				if ((*checker)->wants(path))
					g_ptr_array_add(paths, g_strdup(path));
		}
	return g_steal_pointer(&paths);
}

/* Adds the files whose faults a change to `path` can bring about. */
static bool add_dependents(struct check *check, const char *path, GPtrArray *paths, GError **err)
{
	const struct layout *layout = check->shelf.layout;
	const struct kind *kind = layout_classify(layout, path);
	enum entity_kind_id entity_kind = entity_kind_at(path);
	GBytes *text = NULL;

	if (kind == &kinds[KIND_EXPERIMENTS])
		g_ptr_array_add(paths, path_beside(path, &kinds[KIND_OBJECTIVE]));
	if (kind == &kinds[KIND_DOCS]) {
		struct origin *first = check->origins->pdata[0];
		const struct layout *old = shelf_layout(&first->shelf, NULL);
		for (enum kind_id id = 0; old && id < KIND_COUNT; id++)
			if (g_strcmp0(old->paths[id], layout->paths[id]) &&
			    layout_path(layout, id, NULL))
				g_ptr_array_add(paths, g_strdup(layout->paths[id]));
	}
	if (entity_kind == ENTITY_TASK && snapshot_read(check->shelf.files, path, &text, NULL) &&
	    !text && !check->tasks_listed) {
		GPtrArray *tasks =
			snapshot_list(check->shelf.files, entity_kinds[entity_kind].folder, err);
		if (!tasks)
			return false;
		g_ptr_array_extend_and_steal(paths, tasks);
		check->tasks_listed = true;
	}
	return true;
}

static GPtrArray *list_with_dependents(struct check *check, const GPtrArray *named, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	check->tasks_listed = false;
	for_each_ptr(const char, path, named) {
		g_ptr_array_add(paths, g_strdup(path));
		if (check->origins->len && !add_dependents(check, path, paths, err))
			return NULL;
	}
	return g_steal_pointer(&paths);
}

GPtrArray *check_run(struct check *check, const GPtrArray *named, GError **err)
{
	g_autoptr(GPtrArray) findings = findings_new();
	g_autoptr(GPtrArray) paths =
		named ? list_with_dependents(check, named, err) : check_list(check, err);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	if (!paths)
		return NULL;
	for_each_ptr(char, path, paths)
		if (g_hash_table_add(seen, path) && !check_path(check, path, findings, err))
			return NULL;
	findings_sort(findings);
	return rules_apply_levels(snapshot_repo(check->shelf.files), findings, err)
		       ? g_steal_pointer(&findings)
		       : NULL;
}

static bool speaks_of_history(const GPtrArray *findings)
{
	for_each_ptr(const struct finding, finding, findings)
		if (RULE_BIT(finding->rule - rules) & RULES_OF_HISTORY)
			return true;
	return false;
}

GPtrArray *check_edit(struct snapshot *before, struct snapshot *after, const GPtrArray *paths,
		      GError **err)
{
	g_autoptr(Check) check = check_new(after, NULL, RULES_EDIT, err);

	if (!check)
		return NULL;
	if (before)
		check_add_draft(check, before);
	GPtrArray *findings = check_run(check, paths, err);
	/* Whether an entry was committed takes a process to learn, so ask only when it matters. */
	if (!findings || !speaks_of_history(findings))
		return findings;
	g_ptr_array_unref(findings);
	g_ptr_array_set_size(check->origins, 0);
	check_add_parent(check, "HEAD");
	check_add_draft(check, before);
	return check_run(check, paths, err);
}
