#include "settle/repair.h"

#include "base/pattern.h"
#include "git/ancestry.h"
#include "git/operation.h"
#include "history/hint.h"
#include "history/trunk-side.h"
#include "history/uncommitted.h"
#include "memory/conform.h"
#include "memory/record-kind.h"
#include "renumber/infer.h"
#include "renumber/records.h"
#include "settle/merge-in-repo.h"
#include "settle/numbers.h"

/* The commits whose log has more faults than any parent's, since it last had none. Oldest first,
 * and each with the trunk for its first parent. */
static GPtrArray *find_faulty_commits(struct repo *repo, const char *path, GError **err)
{
	g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)commit_free);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	guint faults, old_faults, left;

	if (!commit_count_faults(repo, "HEAD", path, &left, err))
		return NULL;
	g_ptr_array_add(paths, (char *)path);
	g_autoptr(GPtrArray) ids =
		left ? ancestry_changing(repo, ARGS("HEAD"), paths, err) : g_ptr_array_new();
	for (guint i = ids ? ids->len : 0; left && i--;) {
		g_autoptr(Commit) commit = commit_read(repo, ids->pdata[i], err);
		guint most = 0;
		if (!commit || !commit_count_faults(repo, commit->id.hex, path, &faults, err))
			return NULL;
		for (size_t k = 0; most < faults && commit_parent(commit, k); k++) {
			if (!commit_count_faults(repo, commit_parent(commit, k), path, &old_faults,
						 err))
				return NULL;
			most = MAX(most, old_faults);
		}
		if (most < faults) {
			if (!merge_put_trunk_first(repo, commit, path, err))
				return NULL;
			g_ptr_array_insert(found, 0, g_steal_pointer(&commit));
			left = most;
		}
	}
	return ids ? g_steal_pointer(&found) : NULL;
}

/* The first line of `saved` that `mended` lacks, although it is from neither parent; or 0. */
static bool find_typed_line(struct repo *repo, const struct commit *merge, const char *path,
			    GBytes *saved, GBytes *mended, unsigned *number, GError **err)
{
	static struct pattern marker = { .source = "^(?:<{7}|={7}|>{7}|\\|{7})" };
	g_autoptr(GString) known = g_string_new("\n");
	struct slice rest = slice_of_bytes(saved), line;

	string_add(known, slice_of_bytes(mended));
	for (size_t i = 0; commit_parent(merge, i); i++) {
		g_autoptr(GBytes) text = NULL;
		if (!object_read_at(repo, commit_parent(merge, i), path, &text, err))
			return false;
		string_add(g_string_append_c(known, '\n'), slice_of_bytes(text));
	}
	g_autoptr(GHashTable) lines = text_line_set(slice_of_string(known));
	for (*number = 1; slice_next_line(&rest, &line); ++*number)
		if (!text_line_set_has(lines, line) && !pattern_matches(&marker, line))
			return true;
	*number = 0;
	return true;
}

static struct merge_result *merge_parents(struct project *worktree, const struct commit *merge,
					  const char *path, GError **err)
{
	struct merge_commits commits = { .ours = commit_parent(merge, 0),
					 .theirs = commit_parent(merge, 1),
					 .target = commit_parent(merge, 1),
					 .keeps_both = true };
	struct merge_request request = { .kind = project_kind(worktree, path) };
	g_autoptr(Sides) sides = sides_new();

	if (!sides_add_commit(sides, worktree->repo, commits.ours, err) ||
	    !sides_add_commit(sides, worktree->repo, commits.theirs, err) ||
	    !sides_find_base(sides, err))
		return NULL;
	for (enum side side = BASE; side < SIDES; side++)
		if (!snapshot_read((side == BASE ? &sides->base : sides_at(sides, side - 1))
					   ->project->files,
				   path, &request.text[side], err))
			return NULL;
	return merge_in_repo(worktree->repo, &commits, path, &request, err);
}

/*
 * Git's conflicts leave out the lines that two entries share, so "accept both" makes one entry of
 * the two. Only the parents still have them whole. Later edits of the file are kept.
 */
static bool redo_merge(struct project *worktree, const struct commit *merge, const char *path,
		       struct settle_report *report, GError **err)
{
	g_autoptr(MergeResult) right = merge_parents(worktree, merge, path, err);
	g_autoptr(GBytes) fused = NULL;
	struct text_form form;
	GBytes *saved;

	if (!right || !object_read_at(worktree->repo, merge->id.hex, path, &fused, err) ||
	    !snapshot_read(worktree->files, path, &saved, err))
		return false;
	g_autoptr(GBytes) base = text_to_plain(fused, &form, NULL);
	g_autoptr(GBytes) theirs = text_to_plain(right->text, &form, NULL);
	g_autoptr(GBytes) ours = text_to_plain(saved, &form, NULL);
	struct slice text[SIDES];
	slices_of_sides((GBytes *[]){ base, ours, theirs }, text);
	g_autoptr(GBytes) merged =
		right->conflicts || !base || !ours ? NULL : lines_merge_cleanly(text);
	unsigned typed = 0;
	if (merged && !find_typed_line(worktree->repo, merge, path, ours, merged, &typed, err))
		return false;
	if (!merged || typed) {
		g_autofree char *loss = g_strdup_printf("line %u was typed in it", typed);
		error_refuse(err, "the merge %.12s has broken '%s', and %s", merge->id.hex, path,
			     typed              ? loss
			     : right->conflicts ? "its parents conflict there"
						: "those lines have been edited since");
		return error_hint(
			err,
			"fix it by hand; 'git show %.12s^1:%s' and '^2' have its entries whole",
			merge->id.hex, path);
	}
	g_autoptr(GBytes) restored = text_restore(slice_of_bytes(merged), form);
	snapshot_put(worktree->files, path, restored);
	g_array_append_vals(report->moves, right->moves->data, right->moves->len);
	g_ptr_array_add(report->redone, g_strdup_printf("%s in %.12s", path, merge->id.hex));
	return true;
}

/* Whether more is wrong with it than numbers that stand twice. */
static bool is_fused(struct project *project, const char *path, bool *fused, GError **err)
{
	const struct log *log;
	guint faults;

	if (!project_count_faults(project, path, &faults, err) ||
	    !project_log(project, project_kind(project, path), path, &log, err))
		return false;
	*fused = faults > log_count_repeats(log);
	return true;
}

/* Of entries that share a number, those of the sides that met rank in the order of the sides. */
static bool repair_log(struct project *worktree, const char *path,
		       const struct operation *operation, struct settle_report *report,
		       GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(GPtrArray) all = find_faulty_commits(worktree->repo, path, err);
	const struct commit *faulty = all && all->len ? all->pdata[all->len - 1] : NULL;
	bool fused, was_fused = false;

	if (!all || !is_fused(worktree, path, &fused, err))
		return false;
	g_autoptr(Project) then = fused && faulty && faulty->parents->len == 2
					  ? project_at(worktree->repo, faulty->id.hex, err)
					  : NULL;
	if (*err || (then && !is_fused(then, path, &was_fused, err)) ||
	    (was_fused && !redo_merge(worktree, faulty, path, report, err)))
		return false;
	for_each_ptr(const struct commit, commit, all)
		for (size_t i = 0; commit_parent(commit, i); i++)
			g_strv_builder_add(builder, commit_parent(commit, i));
	g_strv_builder_add(builder, "HEAD");
	g_strv_builder_addv(builder, (const char **)operation->heads);
	g_auto(GStrv) commits = g_strv_builder_end(builder);
	return numbers_mend(worktree, path, (const char *const *)commits, report->moves, err);
}

static bool is_listed(const GPtrArray *mentions, const struct stale_mention *other)
{
	for_each_ptr(const struct stale_mention, mention, mentions)
		if (!strcmp(mention->path, other->path) &&
		    mention->where.line == other->where.line &&
		    mention->move.kind == other->move.kind)
			return true;
	return false;
}

/* Only tracked files, artifacts and records are searched and edited. */
static bool list_untracked(const struct stale_search *search, GPtrArray *mentions, GError **err)
{
	struct repo *repo = search->now->repo;
	g_autoptr(Renumbering) moves = renumbering_of_moves(search->unmended, search->now, err);
	g_autoptr(Project) head = moves ? project_at(repo, "HEAD", err) : NULL;
	g_autoptr(GPtrArray) found = stale_mentions_new();

	if (!head || !uncommitted_list(head, moves, false, found, err))
		return false;
	for (guint i = found->len; i--;) {
		const struct stale_mention *mention = found->pdata[i];
		if (record_kind_above(repo, mention->path) || is_listed(mentions, mention))
			g_ptr_array_remove_index(found, i);
	}
	g_ptr_array_extend_and_steal(mentions, g_steal_pointer(&found));
	return true;
}

bool repair_mentions(const struct stale_search *search, struct settle_report *report, GError **err)
{
	g_autoptr(Stale) stale = stale_find(search, err);

	if (!stale || !meanings_apply(stale->meanings, search->now, err) ||
	    !subtasks_rename(search->now->files, err))
		return false;
	g_ptr_array_extend_and_steal(report->mentions, meanings_list(stale->meanings, search->now));
	settle_report_changes(report, search->now->files);
	return !search->unmended || list_untracked(search, report->mentions, err);
}

static bool complete_since(struct project *worktree, const char *commit, GError **err)
{
	g_autoptr(Project) before = project_at(worktree->repo, commit, err);

	return before && records_complete(before, worktree, err);
}

/* A stash puts its untracked files back under the name that their record had. */
static bool complete_renames(struct project *worktree, GError **err)
{
	g_autoptr(GPtrArray) hints = hints_read(worktree->repo);

	for_each_ptr(const struct hint, hint, hints)
		if ((hint->type == HINT_APPLIED || hint->type == HINT_STASHED) &&
		    !complete_since(worktree, hint->source, err))
			return false;
	return complete_since(worktree, "HEAD", err);
}

/* `only` is NULL for all the logs, and all of history. */
static bool run(struct snapshot *files, char **sources, const GPtrArray *only,
		struct settle_report *report, GError **err)
{
	g_autoptr(Snapshot) before = snapshot_copy(files);
	g_autoptr(Project) unmended = project_of(before, err);
	g_autoptr(Project) worktree = unmended ? project_of(files, err) : NULL;
	const GPtrArray *paths = worktree ? project_numbered_paths(worktree, err) : NULL;
	g_auto(Operation) operation = { 0 };

	if (!paths || !operation_read(worktree->repo, &operation, err) ||
	    (!only && !complete_renames(worktree, err)))
		return false;
	for_each_ptr(const char, path, paths) {
		guint faults = 0, committed = 0;
		/* What is broken, or was committed with a number twice, is for a person to have
		 * repaired. */
		if (only && (!project_count_faults(worktree, path, &faults, err) ||
			     !commit_count_faults(worktree->repo, "HEAD", path, &committed, err)))
			return false;
		if (only && (!strings_contain(only, path) || faults == G_MAXUINT || committed))
			continue;
		if (!repair_log(worktree, path, &operation, report, err))
			return false;
	}
	if (!only && !conform_folder(worktree, "", err))
		return false;
	return repair_mentions(&(struct stale_search){ .now = worktree,
						       .commits = only ? NULL : ARGS("HEAD"),
						       .is_uncommitted = true,
						       .unmended = unmended,
						       .sources = sources },
			       report, err);
}

bool repair(struct snapshot *worktree, char **sources, struct settle_report *report, GError **err)
{
	return run(worktree, sources, NULL, report, err);
}

bool repair_uncommitted(struct snapshot *worktree, const GPtrArray *paths,
			struct settle_report *report, GError **err)
{
	return run(worktree, NULL, paths, report, err);
}
