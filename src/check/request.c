#include "check/request.h"

#include "history/late-lines.h"
#include "history/merge-base.h"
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
	       rules_hand_in(tip->repo, own, findings, err);
}
