#include "check/rules.h"

#include "git/config.h"

#define ERROR(name, ...) [RULE_##name] = ROW(LEVEL_ERROR, __VA_ARGS__)
#define WARNING(name, ...) [RULE_##name] = ROW(LEVEL_WARNING, __VA_ARGS__)

/* clang-format off */
#define ROW(level, id, summary, hint) { id, level, summary, hint }

const struct rule rules[RULE_COUNT] = {
	ERROR(SYNTAX, "syntax", "a file is UTF-8, within the limits, and parses",
		"fix the text there; a YAML value that holds ': ' or ' #' needs quotes"),
	ERROR(KEY_REPEATED, "key-repeated", "no mapping has a key twice",
		"join the two, or add the '- ' that starts a new entry; after a merge, try 'git agentera repair'"),
	ERROR(CONFLICT_MARKER, "conflict-marker", "no conflict marker is left",
		"keep the right text and delete the markers; during a merge, try 'git agentera resolve'"),
	ERROR(FIELD_MISSING, "field-missing", "required fields are there and not empty",
		"add the field; 'man agentera-rules' lists those of each artifact"),
	ERROR(FIELD_TYPE, "field-type", "a field holds text, a number, a list or a mapping, as it should",
		"rewrite the value; text that holds ': ' or starts with a bracket needs quotes"),
	ERROR(FIELD_ENUM, "field-enum", "a field with fixed values has one of them",
		"use one of the values listed"),
	ERROR(FIELD_DATE, "field-date", "dates are real dates",
		"write it as YYYY-MM-DD, or YYYY-MM-DD HH:MM"),
	ERROR(ONE_CHOSEN, "one-chosen", "a decision has exactly one chosen alternative",
		"give one alternative 'status: chosen' and the others 'status: rejected'"),
	ERROR(NUMBER_REPEATED, "number-repeated", "no two entries share a number",
		"run 'git agentera repair', which moves the newer entry and its mentions"),
	ERROR(NUMBER_ORDER, "number-order", "entries stand in the order of their numbers",
		"run 'git agentera repair' to sort them"),
	ERROR(VERIFIED, "verified", "a cycle says what was observed, or why nothing could be",
		"record what you ran and saw; or 'N/A: TAG' with docs-only, test-only, chore-dep-bump, "
		"chore-build-config or refactor-no-behavior-change; or 'N/A: ' and a reason of 8 words"),
	ERROR(DEPENDENCY_MISSING, "dependency-missing", "a task depends only on tasks of its plan",
		"name a task that exists, or remove the dependency"),
	ERROR(DEPENDENCY_CYCLE, "dependency-cycle", "no task waits for itself",
		"remove one of the dependencies, so that some task can start"),
	ERROR(CLOSURE, "closure", "a closed objective has its final evidence",
		"record closed_at, final_value, target and reason, and a 'closure' in experiments.yaml"),
	ERROR(ENTITY_ID, "entity-id", "an entity file has the id of its name",
		"make 'id' and the name of the file agree"),
	ERROR(ENTITY_RIVAL, "entity-rival", "a decision has one satisfaction and one chain of revisions, an objective one baseline",
		"remove one of the files, and set what it said with 'git agentera set'"),
	ERROR(TASK_STATE, "task-state", "the status of a task's entity fits its evaluation and successors",
		"use 'git agentera plan supersede', once another task has done its work"),
	ERROR(MAPPING, "mapping", "docs.yaml maps artifacts into the work tree",
		"give a path relative to the top of the work tree"),
	ERROR(NUMBER_REUSED, "number-reused", "a new entry takes no number that another has had",
		"keep the old entry as it was, and give the new one the next free number"),
	ERROR(ENTRY_RENUMBERED, "entry-renumbered", "a committed entry keeps its number",
		"put the number back; only a merge or 'git agentera repair' may move it"),
	ERROR(ENTRY_REMOVED, "entry-removed", "an entry of the trunk leaves only by compaction or a revert",
		"put it back; to remove it on purpose, use 'git -c agentera.rule.entry-removed=off commit'"),
	ERROR(MENTION_STALE, "mention-stale", "a mention names the entry that it was written of",
		"run 'git agentera repair', which moves it"),
	ERROR(EDIT_MISPLACED, "edit-misplaced", "a merge leaves an edit in the record that it was made in",
		"undo the edit in the one file, and make it in the other"),
	ERROR(COMPACTION_DUE, "compaction-due", "a log that grows stays within its limits",
		"run 'git agentera compact', and stage the result"),
	ERROR(CHECKPOINT, "checkpoint", "a checkpoint commit holds nothing but artifacts",
		"use 'git agentera checkpoint', or give this commit another subject"),
	ERROR(SECRET, "secret", "no text holds a token or key; a likely password only warns",
		"remove it, and revoke it if it was pushed; "
		"'git -c agentera.rule.secret=off' lets it pass"),
	WARNING(NUMBER_SKIPPED, "number-skipped", "a new entry takes the next number",
		"number it one above the highest, archived entries included"),
	WARNING(REFERENCE, "reference", "a mention names an entry that exists or once did",
		"correct the number; 'git agentera log' lists the entries"),
	WARNING(WORD_BUDGET, "word-budget", "entries and files stay within their word budgets",
		"leave out what git or the code can tell"),
	WARNING(PHASE, "phase-transition", "a cycle's phase can follow the one before",
		"check the phase; only build follows itself"),
	WARNING(TODO_STRUCTURE, "todo-structure", "TODO.md has checkboxes under severity headings",
		"open items go under Critical, Degraded, Normal or Annoying, and done ones under Resolved"),
	WARNING(CHANGELOG_STRUCTURE, "changelog-structure", "CHANGELOG.md has one section for each version",
		"use '## [Unreleased]' or '## [1.2.3] - DATE', then '### Added', 'Changed' or 'Fixed'"),
	WARNING(DESIGN_STRUCTURE, "design-structure", "DESIGN.md has sections, and tokens that parse",
		"follow each '<!-- design:NAME -->' with a fenced yaml block, in a '##' section"),
	WARNING(VISION_STRUCTURE, "vision-structure", "the vision has its usual fields",
		"'man agentera-rules' lists the fields of vision.yaml"),
	WARNING(DOCS_STRUCTURE, "docs-structure", "docs.yaml has its usual fields",
		"'man agentera-rules' lists the fields of docs.yaml"),
	WARNING(CHANGELOG_LINE, "changelog-line", "a feat or fix commit with a cycle has a changelog line",
		"add a line under [Unreleased], and amend the commit"),
	WARNING(CHANGELOG_LATE, "changelog-late", "no line is merged into a release that was made without it",
		"run 'git agentera repair', which moves it to the open version"),
	WARNING(NUMBER_TAKEN, "number-taken", "the trunk has not since taken a number that a branch gives out",
		"merge the trunk into the branch, or run 'git agentera catch-up' on it"),
};
/* clang-format on */

bool rule_parse_level(const char *key, const char *value, enum level *level, GError **err)
{
	if (!value)
		return true;
	for (enum level named = LEVEL_OFF; named <= LEVEL_ERROR; named++)
		if (!g_ascii_strcasecmp(value, level_name(named)) ||
		    (named == LEVEL_WARNING && !g_ascii_strcasecmp(value, "warn"))) {
			*level = named;
			return true;
		}
	return error_refuse(err, "%s must be off, warn or error, not '%s'", key, value);
}

bool rule_level(struct repo *repo, const struct rule *rule, enum level *level, GError **err)
{
	g_autofree char *key = g_strconcat("agentera.rule.", rule->id, NULL);

	return config_load(repo, err) && rule_parse_level(key, config_get(repo, key), level, err);
}

bool rules_apply_levels(struct repo *repo, GPtrArray *findings, GError **err)
{
	for_each_ptr(struct finding, finding, findings)
		if (!rule_level(repo, finding->rule, &finding->level, err))
			return false;
	findings_prune(findings);
	return true;
}

bool rules_hand_in(struct repo *repo, GPtrArray *found, GPtrArray *findings, GError **err)
{
	if (!rules_apply_levels(repo, found, err))
		return false;
	/* The caller's reference is left with an empty array. */
	g_ptr_array_extend_and_steal(findings, g_ptr_array_ref(found));
	return true;
}
