/* The rules of the artifacts, and the levels that a project gives them. */
#pragma once

#include "base/finding.h"
#include "git/repo.h"

enum rule_id {
	RULE_SYNTAX,
	RULE_KEY_REPEATED,
	RULE_CONFLICT_MARKER,
	RULE_FIELD_MISSING,
	RULE_FIELD_TYPE,
	RULE_FIELD_ENUM,
	RULE_FIELD_DATE,
	RULE_ONE_CHOSEN,
	RULE_NUMBER_REPEATED,
	RULE_NUMBER_ORDER,
	RULE_VERIFIED,
	RULE_DEPENDENCY_MISSING,
	RULE_DEPENDENCY_CYCLE,
	RULE_CLOSURE,
	RULE_ENTITY_ID,
	RULE_ENTITY_RIVAL,
	RULE_TASK_STATE,
	RULE_MAPPING,
	/* From here on they need git, or only warn. */
	RULE_NUMBER_REUSED,
	RULE_ENTRY_RENUMBERED,
	RULE_ENTRY_REMOVED,
	RULE_MENTION_STALE,
	RULE_EDIT_MISPLACED,
	RULE_COMPACTION_DUE,
	RULE_CHECKPOINT,
	RULE_SECRET,
	RULE_NUMBER_SKIPPED,
	RULE_REFERENCE,
	RULE_WORD_BUDGET,
	RULE_PHASE,
	RULE_TODO_STRUCTURE,
	RULE_CHANGELOG_STRUCTURE,
	RULE_DESIGN_STRUCTURE,
	RULE_VISION_STRUCTURE,
	RULE_DOCS_STRUCTURE,
	RULE_CHANGELOG_LINE,
	RULE_CHANGELOG_LATE,
	RULE_NUMBER_TAKEN,
	RULE_COUNT,
};

extern const struct rule rules[RULE_COUNT];

typedef guint64 rule_set;

#define RULE_BIT(id) ((rule_set)1 << (id))
#define RULES_ALL (RULE_BIT(RULE_COUNT) - 1)
/* The errors that a file shows by itself. They start no process unless there is a finding. */
#define RULES_QUICK (RULE_BIT(RULE_NUMBER_REUSED) - 1)
/* Those that compare with an earlier version. */
#define RULES_OF_HISTORY                                                                           \
	(RULE_BIT(RULE_NUMBER_REUSED) | RULE_BIT(RULE_ENTRY_RENUMBERED) |                          \
	 RULE_BIT(RULE_ENTRY_REMOVED))
/* For a file that is being edited: compaction can wait for the commit. */
#define RULES_EDIT (RULES_ALL & ~RULE_BIT(RULE_COMPACTION_DUE))

/* `value` is that of the setting `key`. If it is NULL, `*level` keeps what it held. */
bool rule_parse_level(const char *key, const char *value, enum level *level, GError **err);
/* `*level` keeps what it held unless agentera.rule.ID is set. */
bool rule_level(struct repo *repo, const struct rule *rule, enum level *level, GError **err);
/* Gives each finding its configured level, and removes those that are off. */
bool rules_apply_levels(struct repo *repo, GPtrArray *findings, GError **err);
/* Does that to `found`, and moves what is left to the end of `findings`. */
bool rules_hand_in(struct repo *repo, GPtrArray *found, GPtrArray *findings, GError **err);
