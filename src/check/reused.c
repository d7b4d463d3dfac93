#include "check/reused.h"

#include "check/rules.h"
#include "memory/pairing.h"
#include "memory/record.h"
#include "renumber/infer.h"
#include "renumber/rank.h"

static void flag(const struct entry *entry, const struct entry *retired, const char *path,
		 GPtrArray *findings)
{
	const struct log *log = entry->log;
	g_autofree char *record = log->kind->folders ? record_path(entry) : NULL;
	g_autofree char *cite = kind_cite(log->kind, entry->number);
	g_autofree char *title = log_summarise(retired->title);

	finding_hint(findings_add(findings, &rules[RULE_NUMBER_REUSED], record ? record : path,
				  text_position_at(log->text, record ? 0 : entry->offset),
				  "%s was once published as '%s'", cite, title),
		     "run 'git agentera repair', which gives it another number, and commit");
}

static bool check_log(struct project *tip, struct project *trunk, const char *path,
		      GPtrArray *findings, GError **err)
{
	struct rank_query query = { tip->repo, project_kind(tip, path), path,
				    .target = snapshot_commit(trunk->files),
				    .only_published = true };
	g_autoptr(Ranks) ranks = ranks_new();
	const struct log *log = NULL, *old;
	bool same;

	if (!project_same(trunk, tip, path, &same, err) ||
	    (!same && !(project_log(tip, query.kind, path, &log, err) &&
			project_log(trunk, query.kind, path, &old, err))))
		return false;
	long lowest = log ? lowest_new_number(log, old) : G_MAXLONG;
	if (lowest < G_MAXLONG && !ranks_add_retired(ranks, &query, lowest, NULL, err))
		return false;
	for_each_ptr(const struct entry, retired, ranks->retired) {
		const struct entry *entry = log_find(log, retired->number);
		if (entry && !entry->archived && !entries_sureness(entry, retired))
			flag(entry, retired, path, findings);
	}
	return true;
}

bool check_reused(struct project *tip, const char *trunk, GPtrArray *findings, GError **err)
{
	g_autoptr(Project) published = trunk ? project_at(tip->repo, trunk, err) : NULL;
	const GPtrArray *paths = published ? project_numbered_paths(tip, err) : NULL;
	g_autoptr(GPtrArray) own = findings_new();

	if (!paths)
		return !trunk;
	for_each_ptr(const char, path, paths)
		if (!check_log(tip, published, path, own, err))
			return false;
	return rules_hand_in(tip->repo, own, findings, err);
}
