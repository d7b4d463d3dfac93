#include "check/subject.h"

#include "base/pattern.h"
#include "check/checkpoint-scope.h"
#include "memory/entity.h"
#include "memory/pairing.h"
#include "memory/stored-log.h"

static bool is_feat_or_fix(struct slice subject)
{
	static struct pattern type = { .source = "^(?:feat|fix)(?:\\([^)]*\\))?!?:" };

	return slice_starts_with(subject, "f") && pattern_matches(&type, subject);
}

bool subject_has_rules(struct slice subject)
{
	return is_feat_or_fix(subject) || checkpoint_is_subject(subject);
}

struct step {
	struct snapshot *before, *after;
	const struct layout *layout;
	const GPtrArray *paths;
};

static bool changes(const struct step *step, const char *path)
{
	return strings_contain(step->paths, path);
}

/* Where the first cycle that the step adds to the log stands; line 0 if it adds none. */
static struct position added_cycle(const struct step *step)
{
	const char *path = step->layout->paths[KIND_PROGRESS];

	if (!changes(step, path))
		return (struct position){ 0 };
	g_autoptr(Log) old = log_read(step->before, &kinds[KIND_PROGRESS], path, NULL);
	g_autoptr(Log) new = log_read(step->after, &kinds[KIND_PROGRESS], path, NULL);
	g_autoptr(Pairing) pairing = old && new ? pairing_find(old, new) : NULL;
	for (size_t i = 0; pairing && i < new->full_count; i++)
		if (!pairing_predecessor(pairing, &new->entries[i]))
			return text_position_at(new->text, new->entries[i].offset);
	return (struct position){ 0 };
}

static const char *added_cycle_entity(const struct step *step)
{
	GBytes *old;

	for_each_ptr(const char, path, step->paths)
		if (entity_kind_at(path) == ENTITY_CYCLE &&
		    snapshot_read(step->before, path, &old, NULL) && !old)
			return path;
	return NULL;
}

/* Rewording a line for the same feature is as good as adding one, so any change will do. */
static void check_changelog_line(const struct step *step, GPtrArray *findings)
{
	const char *changelog = step->layout->paths[KIND_CHANGELOG];
	GBytes *text;

	if (changes(step, changelog))
		return;
	const char *entity = added_cycle_entity(step);
	struct position cycle = entity ? (struct position){ 1, 1 } : added_cycle(step);
	if (cycle.line && snapshot_read(step->after, changelog, &text, NULL) && text)
		findings_add(findings, &rules[RULE_CHANGELOG_LINE],
			     entity ? entity : step->layout->paths[KIND_PROGRESS], cycle,
			     "the commit adds this cycle, but no line to %s", changelog);
}

bool subject_check(struct slice subject, struct snapshot *files, const struct parents *parents,
		   const GPtrArray *paths, GPtrArray *findings, GError **err)
{
	if (parents->commits->len > 1 || !subject_has_rules(subject))
		return true;
	g_autoptr(Layout) layout = layout_load(files, err);
	g_autoptr(Snapshot) before = snapshot_of_commit(parents->repo, parents->commits->pdata[0]);
	if (!layout)
		return false;
	if (is_feat_or_fix(subject))
		check_changelog_line(&(struct step){ before, files, layout, paths }, findings);
	else
		for_each_ptr(const char, path, paths)
			if (!checkpoint_may_hold(parents->repo, layout, path))
				findings_add(findings, &rules[RULE_CHECKPOINT], path,
					     (struct position){ 0 },
					     "a checkpoint holds this file, which is no artifact");
	return rules_apply_levels(parents->repo, findings, err);
}
