/* The rules that tie what a commit holds to its subject. */
#include "base/pattern.h"
#include "check/checkpoint-scope.h"
#include "check/ratchet.h"
#include "memory/stored-log.h"

static bool is_feat_or_fix(struct slice subject)
{
	static struct pattern type = { .source = "^(?:feat|fix)(?:\\([^)]*\\))?!?:" };

	return pattern_matches(&type, subject);
}

bool subject_has_rules(struct slice subject)
{
	return is_feat_or_fix(subject) || checkpoint_is_subject(subject);
}

/* Where the first cycle that the commit adds in `path` stands; line 0 if it adds none. */
static struct position added_cycle(struct snapshot *before, struct project *after, const char *path)
{
	const struct kind *progress = &kinds[KIND_PROGRESS];
	GBytes *text;

	if (entity_kind_at(path) == ENTITY_CYCLE && snapshot_read(before, path, &text, NULL) &&
	    !text)
		return (struct position){ 1, 1 };
	if (project_kind(after, path) != progress)
		return (struct position){ 0 };
	g_autoptr(Log) old = log_read(before, progress, path, NULL);
	g_autoptr(Log) new = log_read(after->files, progress, path, NULL);
	g_autoptr(Pairing) pairing = old && new ? pairing_find(old, new) : NULL;
	for (size_t i = 0; pairing && i < new->full_count; i++)
		if (!pairing_predecessor(pairing, &new->entries[i]))
			return text_position_at(new->text, new->entries[i].offset);
	return (struct position){ 0 };
}

/* Rewording a line for the same feature is as good as adding one, so any change will do. */
static void check_changelog_line(struct snapshot *before, struct project *after,
				 const GPtrArray *paths, GPtrArray *findings)
{
	const char *changelog = after->layout->paths[KIND_CHANGELOG];
	struct position cycle = { 0 };
	GBytes *text;

	if (strings_contain(paths, changelog))
		return;
	for (guint i = 0; !cycle.line && i < paths->len; i++)
		if ((cycle = added_cycle(before, after, paths->pdata[i])).line &&
		    snapshot_read(after->files, changelog, &text, NULL) && text)
			findings_add(findings, &rules[RULE_CHANGELOG_LINE], paths->pdata[i], cycle,
				     "the commit adds this cycle, but no line to %s", changelog);
}

bool check_subject(struct check *check, struct slice subject, const GPtrArray *paths,
		   GPtrArray *findings, GError **err)
{
	struct project *project = check->project;
	const struct origin *first = check->origins->pdata[0];
	const struct origin *second = check->origins->len > 1 ? check->origins->pdata[1] : NULL;

	if ((second && second->kind == ORIGIN_PARENT) || !subject_has_rules(subject))
		return true;
	if (is_feat_or_fix(subject))
		check_changelog_line(first->files, project, paths, findings);
	else
		for_each_ptr(const char, path, paths)
			if (!checkpoint_may_hold(project->repo, project->layout, path))
				findings_add(findings, &rules[RULE_CHECKPOINT], path,
					     (struct position){ 0 },
					     "a checkpoint holds this file, which is no artifact");
	return rules_apply_levels(project->repo, findings, err);
}
