#include "check/commit.h"

#include "check/checkpoint-scope.h"
#include "check/parents.h"
#include "check/stale.h"
#include "check/subject.h"
#include "git/operation.h"
#include "git/sparse.h"
#include "history/hint.h"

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

static bool is_any_document(const GPtrArray *paths)
{
	for_each_ptr(const char, path, paths)
		if (g_str_has_suffix(path, ".md") || g_str_has_suffix(path, ".yaml") ||
		    g_str_has_suffix(path, ".yml"))
			return true;
	return false;
}

/*
 * The staged docs.yaml would cost a process, and the one on disk is the same or newer. One that a
 * sparse checkout leaves out costs that too, which a commit of source alone is spared.
 */
static bool is_any_mapped(struct repo *repo, const GPtrArray *staged)
{
	g_autoptr(Snapshot) disk =
		is_any_document(staged) ? snapshot_of_worktree(repo) : snapshot_of_disk(repo);
	g_autoptr(Layout) layout = NULL;
	GBytes *bytes;

	if (!snapshot_read(disk, kinds[KIND_DOCS].path, &bytes, NULL) || !bytes)
		return false;
	struct slice docs = slice_of_bytes(bytes);
	for_each_ptr(const char, path, staged) {
		const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
		if (!layout && memmem(docs.ptr, docs.len, name, strlen(name)))
			layout = layout_load(disk, NULL);
		if (layout && layout_classify(layout, path))
			return true;
	}
	return false;
}

bool paths_have_rules(struct repo *repo, const GPtrArray *paths,
		      const struct checker *const *checkers)
{
	bool at_usual_place = false;

	for_each_ptr(const char, path, paths) {
		if (checkers_want(checkers, path))
			return true;
		at_usual_place = at_usual_place || layout_classify(NULL, path);
	}
	return (at_usual_place || is_any_mapped(repo, paths)) && keeps_memory(repo, paths);
}

static GPtrArray *copy_paths(const GPtrArray *paths)
{
	GPtrArray *copy = g_ptr_array_new_with_free_func(g_free);

	for_each_ptr(const char, path, paths)
		g_ptr_array_add(copy, g_strdup(path));
	return copy;
}

/* Adds the paths whose staged text differs from what `commit` has. */
static bool add_differing(struct repo *repo, const char *commit, GPtrArray *paths, GError **err)
{
	g_autoptr(GBytes) names = git_read(
		repo, ARGS("diff-index", "--cached", "--name-only", "-z", commit, "--"), err);
	struct slice rest = slice_of_bytes(names);

	for (const char *path; (path = git_next_field(&rest));)
		g_ptr_array_add(paths, g_strdup(path));
	return names;
}

static void flag_unmerged(struct snapshot *index, GPtrArray *findings)
{
	for_each_ptr(const char, path, snapshot_unmerged(index))
		if (layout_classify(NULL, path))
			finding_hint(findings_add(findings, &rules[RULE_CONFLICT_MARKER], path,
						  (struct position){ 0 }, "the file is unmerged"),
				     "resolve the conflict, and stage the file");
}

static GPtrArray *check_staged_files(struct snapshot *index, bool merging,
				     const struct checker *const *checkers, GError **err)
{
	struct repo *repo = snapshot_repo(index);
	g_autoptr(GPtrArray) paths = copy_paths(snapshot_staged(index));

	if (!(merging && has_memory_folder(repo)) && !is_any_in_memory_folder(paths) &&
	    !paths_have_rules(repo, paths, checkers))
		return findings_new();
	g_autoptr(GPtrArray) unmerged = findings_new();
	flag_unmerged(index, unmerged);
	if (unmerged->len)
		return g_steal_pointer(&unmerged);

	objects_prepare(repo);
	g_autoptr(Parents) parents = parents_of_next(repo, err);
	g_autoptr(Check) check = parents ? check_new(index, NULL, RULES_ALL, err) : NULL;
	if (!check)
		return NULL;
	/* A file that is kept as HEAD has it may still lose what the other side added. */
	for (guint i = 1; merging && i < parents->commits->len; i++)
		if (!add_differing(repo, parents->commits->pdata[i], paths, err))
			return NULL;
	check_use(check, checkers);
	parents_apply(parents, check);
	return check_run(check, paths, err);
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

	if (!hints->len && !paths_have_rules(repo, snapshot_staged(index), NO_CHECKERS))
		return true;
	g_autoptr(Project) project = project_of(index, err);
	struct stale_search search = { .now = project, .is_uncommitted = true, .only_new = true };
	return project && check_stale(stale_find(&search, err), project, findings, err) &&
	       (!hints->len || findings_count(findings, LEVEL_ERROR) || prune_hints(repo, err));
}

GPtrArray *check_staged(struct repo *repo, const struct checker *const *checkers, GError **err)
{
	g_auto(Operation) operation = { 0 };
	g_autoptr(Snapshot) index =
		operation_read(repo, &operation, err) ? snapshot_of_index(repo, err) : NULL;
	g_autoptr(GPtrArray) findings =
		index ? check_staged_files(index, operation.type == OPERATION_MERGE, checkers, err)
		      : NULL;

	/* What an operation brings is settled once it is committed. */
	return findings && (operation_is_under_way(&operation) ||
			    check_staged_mentions(index, findings, err))
		       ? g_steal_pointer(&findings)
		       : NULL;
}

/* Takes from `paths` those that `parent` has as the merge does. */
static bool keep_differing(struct snapshot *merged, struct snapshot *parent, GPtrArray *paths,
			   GError **err)
{
	for (guint i = paths->len; i--;) {
		bool same;
		if (!snapshot_same(merged, parent, paths->pdata[i], &same, err))
			return false;
		if (same)
			g_ptr_array_remove_index_fast(paths, i);
	}
	return true;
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
	g_autoptr(Check) check = check_new(files, NULL, RULES_QUICK, err);
	if (!check)
		return NULL;
	check_use(check, checkers);
	g_autoptr(GPtrArray) paths = check_list(check, err);
	for_each_ptr(struct snapshot, parent, parents) {
		if (!paths || !keep_differing(files, parent, paths, err))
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
	     !paths_have_rules(repo, snapshot_staged(index), NO_CHECKERS)))
		return g_steal_pointer(&findings);

	g_autoptr(Parents) parents = parents_of_next(repo, err);
	if (!parents)
		return NULL;
	const char *parent = parents->commits->pdata[0];
	g_autoptr(GPtrArray) paths =
		parent ? copy_paths(snapshot_staged(index)) : snapshot_list(index, "", err);
	if (parents->amended && parent) {
		g_ptr_array_set_size(paths, 0);
		if (!add_differing(repo, parent, paths, err))
			return NULL;
	}
	return paths && subject_check(subject, index, parents, paths, findings, err)
		       ? g_steal_pointer(&findings)
		       : NULL;
}

GPtrArray *check_existing_commit(struct repo *repo, const struct commit *commit,
				 const GPtrArray *paths, const char *footing,
				 const struct checker *const *checkers, GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_commit(repo, commit->id.hex);
	g_autoptr(Parents) parents = parents_of_commit(repo, commit, err);
	g_autoptr(Check) check =
		parents ? check_new(files, NULL, footing ? RULES_ALL : RULES_EDIT, err) : NULL;
	struct slice message = commit->message, subject = slice_of("");

	if (!check)
		return NULL;
	check_use(check, checkers);
	parents_apply(parents, check);
	check_rewind(check, footing);
	g_autoptr(GPtrArray) findings = check_run(check, paths, err);
	slice_next_line(&message, &subject);
	return findings && subject_check(slice_trim(subject), files, parents, paths, findings, err)
		       ? g_steal_pointer(&findings)
		       : NULL;
}
