#include "check/request.h"

#include "check/reused.h"
#include "git/ancestry.h"
#include "history/late-lines.h"
#include "history/merge-base.h"
#include "history/misplaced.h"
#include "memory/record-kind.h"
#include "memory/record.h"
#include "merge/forecast.h"

static bool find_taken(struct project *tip, const char *from, GPtrArray *findings, GError **err)
{
	g_autoptr(Project) trunk = project_at(tip->repo, from, err);
	g_autoptr(Project) base =
		trunk ? merge_base_project(tip->repo, from, snapshot_commit(tip->files), err)
		      : NULL;
	g_autoptr(GArray) added = base ? forecast_project(base, trunk, tip, err) : NULL;

	for (guint i = 0; added && i < added->len; i++) {
		const struct new_entry *new = &g_array_index(added, struct new_entry, i);
		const struct log *log = new->entry->log, *theirs;
		if (!project_log(trunk, log->kind, new->path, &theirs, err))
			return false;
		/* The later ones only move along. */
		if (new->number == new->entry->number || !theirs ||
		    new->entry->number > theirs->highest)
			continue;
		g_autofree char *cite = kind_cite(log->kind, new->entry->number);
		g_autofree char *record = log->kind->folders ? record_path(new->entry) : NULL;
		findings_add(findings, &rules[RULE_NUMBER_TAKEN], record ? record : new->path,
			     text_position_at(log->text, record ? 0 : new->entry->offset),
			     "the trunk has since taken this number: %s → %ld", cite, new->number);
	}
	return added;
}

static GPtrArray *misplaced_between(struct repo *repo, const char *ours, const char *theirs,
				    struct project *const *results, GError **err)
{
	g_autoptr(Sides) sides = sides_new();

	return sides_add_commit(sides, repo, ours, err) &&
			       sides_add_commit(sides, repo, theirs, err)
		       ? misplaced_edits_find(sides, results, err)
		       : NULL;
}

/* The edits that merging the range would misplace. */
static bool find_endangered(struct project *tip, const char *from, GPtrArray *findings,
			    GError **err)
{
	g_autoptr(GPtrArray) edits =
		misplaced_between(tip->repo, from, snapshot_commit(tip->files), NULL, err);

	if (!edits)
		return false;
	for_each_ptr(const struct misplaced_edit, edit, edits)
		finding_hint(
			findings_add(
				findings, &rules[RULE_NUMBER_TAKEN], edit->path,
				(struct position){ 0 },
				"%s has given this name to another record, so git would misplace %s edit; it is of '%s'",
				edit->editor == THEIRS ? "the trunk" : "the branch",
				edit->editor == THEIRS ? "the branch's" : "the trunk's",
				edit->rightful),
			"merge the trunk into the branch; if that stops, run 'git agentera resolve'");
	return true;
}

/* And those that a merge within it has misplaced. */
static bool find_misplaced(struct project *tip, const char *from, GPtrArray *findings, GError **err)
{
	struct repo *repo = tip->repo;
	g_autoptr(GPtrArray) merges = ancestry_commits(
		repo, ARGS("--merges", snapshot_commit(tip->files), "--not", from), err);

	if (!merges)
		return false;
	for_each_ptr(const struct commit, merge, merges) {
		g_autoptr(Project) result = project_at(repo, merge->id.hex, err);
		g_autoptr(GPtrArray) edits =
			result ? misplaced_between(repo, commit_parent(merge, 0),
						   commit_parent(merge, 1),
						   (struct project *[]){ result, tip, NULL }, err)
			       : NULL;
		if (!edits)
			return false;
		for_each_ptr(const struct misplaced_edit, edit, edits)
			findings_add(findings, &rules[RULE_EDIT_MISPLACED], edit->path,
				     (struct position){ 0 },
				     "a merge has put an edit here that belongs in '%s'",
				     edit->rightful)
				->commit = g_strdup(merge->id.hex);
	}
	return true;
}

static bool check_edits(struct project *tip, const char *from, GPtrArray *findings, GError **err)
{
	const struct log *log;

	for_each_ptr(const struct kind, kind, record_kinds(tip->repo)) {
		if (!project_log(tip, kind, kind->path, &log, err))
			return false;
		if (record_without_slug(log))
			return (!from || find_endangered(tip, from, findings, err)) &&
			       find_misplaced(tip, from, findings, err);
	}
	return true;
}

static bool find_late(struct project *tip, const char *from, GPtrArray *findings, GError **err)
{
	g_autoptr(GPtrArray) lines = late_lines_find(tip, snapshot_commit(tip->files), from, err);
	const char *path = tip->layout->paths[KIND_CHANGELOG];
	const struct log *log;

	if (!lines || !project_log(tip, &kinds[KIND_CHANGELOG], path, &log, err))
		return false;
	for_each_ptr(const struct late_line, line, lines)
		findings_add(findings, &rules[RULE_CHANGELOG_LATE], path,
			     (struct position){ late_line_in(log->md, line)->line, 1 },
			     "this line was merged into a release that had been made without it")
			->commit = g_strdup(line->commit.hex);
	return true;
}

bool check_request(struct project *tip, const char *from, GPtrArray *findings, GError **err)
{
	g_autoptr(GPtrArray) own = findings_new();

	return (!from || find_taken(tip, from, own, err)) && find_late(tip, from, own, err) &&
	       check_edits(tip, from, own, err) && rules_hand_in(tip->repo, own, findings, err) &&
	       check_reused(tip, from, findings, err);
}
