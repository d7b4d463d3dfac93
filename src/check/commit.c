#include "check/commit.h"

#include "base/pattern.h"
#include "check/checkpoint-scope.h"
#include "check/ratchet.h"
#include "check/records.h"
#include "check/stale.h"
#include "git/lookup.h"
#include "git/operation.h"
#include "git/sparse.h"
#include "history/hint.h"
#include "memory/record-kind.h"
#include "memory/record.h"

static bool has_memory_folder(const struct repo *repo)
{
	g_autofree char *folder = g_build_filename(repo->top, MEMORY_FOLDER, NULL);
	g_autoptr(GHashTable) skipped =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	return g_file_test(folder, G_FILE_TEST_IS_DIR) ||
	       (sparse_list(repo, MEMORY_FOLDER, skipped, NULL) && g_hash_table_size(skipped));
}

static bool is_any_in_memory_folder(const GPtrArray *paths)
{
	for_each_ptr(const char, path, paths)
		if (g_str_has_prefix(path, MEMORY_FOLDER "/"))
			return true;
	return false;
}

/* With a hook in every clone, most repositories have a TODO.md that is none of our business. */
static bool keeps_memory(const struct repo *repo, const GPtrArray *staged)
{
	return is_any_in_memory_folder(staged) || has_memory_folder(repo);
}

/*
 * The staged docs.yaml would cost a process, and the one on disk is the same or newer. One that a
 * sparse checkout leaves out costs that too, which a commit of source alone is spared.
 */
static struct layout *layout_on_disk(struct repo *repo, const GPtrArray *paths)
{
	static struct pattern document = { .source = "\\.(md|ya?ml)\\z" };
	bool has_document = false;

	for_each_ptr(const char, path, paths)
		has_document = has_document || pattern_matches(&document, slice_of(path));
	g_autoptr(Snapshot) disk =
		has_document ? snapshot_of_worktree(repo) : snapshot_of_disk(repo);
	return layout_load(disk, NULL);
}

bool paths_have_rules(struct repo *repo, const GPtrArray *paths,
		      const struct checker *const *checkers)
{
	g_autoptr(Layout) layout = layout_on_disk(repo, paths);
	bool has_artifact = false;

	for_each_ptr(const char, path, paths) {
		if (checkers_want(checkers, path) || record_kind_of(repo, path))
			return true;
		has_artifact = has_artifact || layout_classify(NULL, path) ||
			       layout_classify(layout, path);
	}
	return has_artifact && keeps_memory(repo, paths);
}

/* The paths that differ from some parent. A file that is as one has it may lose another's text. */
static GPtrArray *changed_paths(const struct check *check, GError **err)
{
	struct snapshot *files = check->project->files;
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	const char *commit = snapshot_commit(files);

	for_each_ptr(const struct origin, origin, check->origins) {
		if (origin->kind != ORIGIN_PARENT)
			continue;
		if (!origin->commit)
			return snapshot_list(files, "", err);
		if (!commit && !strcmp(origin->commit, "HEAD"))
			g_ptr_array_extend_and_steal(paths, paths_copy(snapshot_staged(files)));
		else if (!lookup_differing(check->project->repo, origin->commit, commit, paths,
					   err))
			return NULL;
	}
	return g_steal_pointer(&paths);
}

static GPtrArray *check_staged_files(struct snapshot *index, bool merging,
				     const struct checker *const *checkers, GError **err)
{
	struct repo *repo = snapshot_repo(index);
	const GPtrArray *staged = snapshot_staged(index);
	g_autoptr(GPtrArray) unmerged = findings_new();

	if (!(merging && has_memory_folder(repo)) && !is_any_in_memory_folder(staged) &&
	    !paths_have_rules(repo, staged, checkers))
		return findings_new();
	for_each_ptr(const char, path, snapshot_unmerged(index))
		if (layout_classify(NULL, path))
			finding_hint(findings_add(unmerged, &rules[RULE_CONFLICT_MARKER], path,
						  (struct position){ 0 }, "the file is unmerged"),
				     "resolve the conflict, and stage the file");
	if (unmerged->len)
		return g_steal_pointer(&unmerged);

	g_autoptr(Check) check = check_new(index, RULES_ALL, checkers, err);
	if (!check || !check_add_next_commit(check, err))
		return NULL;
	g_autoptr(GPtrArray) paths = merging ? changed_paths(check, err) : paths_copy(staged);
	return paths ? check_run(check, paths, err) : NULL;
}

/* A hint has served once neither the commit nor the work tree has a line that it leads to. */
static bool prune_hints(struct repo *repo, GError **err)
{
	g_autoptr(Project) worktree = project_of_worktree(repo, err);
	g_autoptr(GPtrArray) left = findings_new();

	return worktree &&
	       check_stale(stale_find(&(struct stale_search){ .now = worktree }, err), worktree,
			   left, err) &&
	       (findings_count(left, LEVEL_ERROR) || hints_prune(repo, err));
}

/* A commit of source alone moves no entry, but may bring the lines of a stash. */
static bool check_staged_mentions(struct snapshot *index, GPtrArray *findings, GError **err)
{
	struct repo *repo = snapshot_repo(index);
	g_autoptr(GPtrArray) hints = hints_read(repo);

	if (!hints->len && !paths_have_rules(repo, snapshot_staged(index), no_checkers))
		return true;
	g_autoptr(Project) project = project_of(index, err);
	struct stale_search search = { .now = project, .is_uncommitted = true, .only_new = true };
	return project && check_stale(stale_find(&search, err), project, findings, err) &&
	       (!hints->len || findings_count(findings, LEVEL_ERROR) || prune_hints(repo, err));
}

static bool check_staged_markers(struct snapshot *index, GPtrArray *findings, GError **err)
{
	for_each_ptr(const char, path, snapshot_staged(index))
		if (record_kind_of(snapshot_repo(index), path) &&
		    !check_record_markers(index, path, findings, err))
			return false;
	return true;
}

static bool check_staged_records(struct snapshot *index, GPtrArray *findings, GError **err)
{
	struct repo *repo = snapshot_repo(index);
	bool has_document = false;

	for_each_ptr(const char, path, snapshot_staged(index))
		has_document = has_document || record_has_ending(slice_of(path));
	if (!has_document || !record_kinds(repo)->len)
		return true;
	g_autoptr(Project) now = project_of(index, err);
	return now && check_records(now, ARGS("HEAD"), snapshot_staged(index), findings, err);
}

GPtrArray *check_staged(struct repo *repo, const struct checker *const *checkers, GError **err)
{
	g_auto(Operation) operation = { 0 };
	g_autoptr(Snapshot) index =
		operation_read(repo, &operation, err) ? snapshot_of_index(repo, err) : NULL;
	g_autoptr(GPtrArray) findings =
		index ? check_staged_files(index, operation.type == OPERATION_MERGE, checkers, err)
		      : NULL;

	/* What an operation brings is settled once it is committed; but for a patch. */
	bool is_settled = operation_is_under_way(&operation);
	if (!findings || !check_staged_markers(index, findings, err) ||
	    ((!is_settled || operation.sequence == SEQUENCE_AM) &&
	     !check_staged_records(index, findings, err)) ||
	    (!is_settled && !check_staged_mentions(index, findings, err)))
		return NULL;
	return g_steal_pointer(&findings);
}

GPtrArray *check_clean_merge(struct repo *repo, char **heads, const struct checker *const *checkers,
			     GError **err)
{
	g_autoptr(GPtrArray) parents =
		g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free);

	g_ptr_array_add(parents, snapshot_of_commit(repo, "HEAD"));
	for (; *heads; heads++)
		g_ptr_array_add(parents, snapshot_of_commit(repo, *heads));
	g_autoptr(Snapshot) files = snapshot_of_merge(parents);
	g_autoptr(Check) check = check_new(files, RULES_QUICK, checkers, err);
	g_autoptr(GPtrArray) paths = check ? check_list(check, err) : NULL;
	if (!paths)
		return NULL;
	/* An entity that comes whole from their side can still clash with one of ours. */
	bool has_entities = project_has_entities(check->project);
	for_each_ptr(struct snapshot, parent, parents) {
		if ((parent == parents->pdata[0] || !has_entities) &&
		    !paths_keep_differing(paths, files, parent, err))
			return NULL;
		check_add_parent(check, snapshot_commit(parent));
	}
	return paths_have_rules(repo, paths, checkers) ? check_run(check, paths, err)
						       : findings_new();
}

GPtrArray *check_staged_subject(struct repo *repo, struct slice subject, GError **err)
{
	g_autoptr(GPtrArray) findings = findings_new();

	if (!subject_has_rules(subject))
		return g_steal_pointer(&findings);
	g_autoptr(Snapshot) index = snapshot_of_index(repo, err);
	if (!index)
		return NULL;
	if (!keeps_memory(repo, snapshot_staged(index)) ||
	    (!checkpoint_is_subject(subject) &&
	     !paths_have_rules(repo, snapshot_staged(index), no_checkers)))
		return g_steal_pointer(&findings);

	g_autoptr(Check) check = check_new(index, 0, no_checkers, err);
	g_autoptr(GPtrArray) paths =
		check && check_add_next_commit(check, err) ? changed_paths(check, err) : NULL;
	return paths && check_subject(check, subject, paths, findings, err)
		       ? g_steal_pointer(&findings)
		       : NULL;
}

GPtrArray *check_existing_commit(struct repo *repo, const struct commit *commit,
				 const char *horizon, const struct checker *const *checkers,
				 GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_commit(repo, commit->id.hex);
	g_autoptr(Check) check = check_new(files, horizon ? RULES_ALL : RULES_EDIT, checkers, err);
	struct slice message = commit->message, subject = slice_of("");

	if (!check || !check_add_commit(check, commit, err))
		return NULL;
	check->horizon = horizon;
	g_autoptr(GPtrArray) paths = changed_paths(check, err);
	g_autoptr(GPtrArray) findings = paths ? check_run(check, paths, err) : NULL;
	slice_next_line(&message, &subject);
	return findings && check_subject(check, slice_trim(subject), paths, findings, err)
		       ? g_steal_pointer(&findings)
		       : NULL;
}
