/* One version of one file that is being checked: what the rules share. */
#pragma once

#include "check/check.h"
#include "memory/entity.h"

/* An array that owns its strings. */
GPtrArray *paths_copy(const GPtrArray *paths);
/* Takes out those that the two have alike, and may change the order. */
bool paths_keep_differing(GPtrArray *paths, struct snapshot *a, struct snapshot *b, GError **err);
/* A file that is too large, or a link that leads outside, is no error here: it sets `refusal`. */
bool read_or_refuse(struct snapshot *files, const char *path, GBytes **text, GError **refusal,
		    GError **err);

struct span {
	size_t start, end;
};

struct checked_file {
	struct project *project;
	const struct kind *kind;
	const char *path;
	const struct log *log; /* NULL if it does not parse */
	const GArray *fresh;   /* spans of its text that are new; NULL if all is */
	bool absent;           /* then the log is empty */
	bool is_past;          /* its findings only excuse those of a later version */
	rule_set wanted;
	GPtrArray *findings;
	struct text_cursor cursor;
};

/* Adds a finding at `offset`. With an `entry`, the message continues its name. */
struct finding *checked_file_flag(struct checked_file *file, enum rule_id rule,
				  const struct entry *entry, size_t offset, const char *format, ...)
	G_GNUC_PRINTF(5, 6);

/* Another file of the project; NULL if it is absent or unreadable, as its own check tells. */
const struct log *neighbour_log(const struct checked_file *file, const struct kind *kind,
				const char *path);

/* Applies every rule that is wanted. */
void checked_file_log(struct checked_file *file);
/* For a text that does not parse. */
void checked_file_broken(struct checked_file *file, GBytes *text, const GError *cause);

/*
 * Many projects keep a TODO.md or a changelog in a style of their own. The rules of agentera's
 * style are only for those that keep its logs too, or that give such a rule a level.
 */
bool rule_applies(const struct checked_file *file, enum rule_id rule);
/* Removes the findings of rules that are not wanted, or do not apply. */
void checked_file_prune(struct checked_file *file);

/* The start of a stored text, fit for a message. */
char *checked_file_quote(struct slice text);
/* Absent, null, or nothing but spaces. */
bool value_is_blank(const struct yml_node *node);

void check_markers(struct checked_file *file);
void check_keys(struct checked_file *file);
void check_fields(struct checked_file *file);
void check_numbers(struct checked_file *file);
void check_cycles(struct checked_file *file);
void check_dependencies(struct checked_file *file);
void check_closure(struct checked_file *file);
void check_mapping(struct checked_file *file);
void check_budgets(struct checked_file *file);
void check_mentions(struct checked_file *file);
void check_todo(struct checked_file *file);
void check_changelog(struct checked_file *file);
void check_design(struct checked_file *file);
void check_entity(struct checked_file *file);

/* Removes the findings of gaps that a number of the trunk's has left. It starts processes. */
bool excuse_retired_gaps(struct checked_file *file, GError **err);

/* The parts of those that an entity's record needs too. `entry` may be NULL. */
void check_record(struct checked_file *file, enum entity_kind_id kind,
		  const struct yml_node *record);
/* The fields of a decision that a revision replaces. */
void check_changes(struct checked_file *file, const struct yml_node *changes);
void check_verified(struct checked_file *file, const struct entry *entry,
		    const struct yml_node *cycle);
void check_entity_dependencies(struct checked_file *file, const struct yml_node *record);
