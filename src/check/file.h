/* One version of one file under review: what the judges of this folder share. */
#pragma once

#include "check/check.h"
#include "memory/entity.h"

/* The files of one snapshot, each parsed once. */
struct shelf {
	struct snapshot *files;
	const struct layout *layout; /* NULL until shelf_layout() */
	struct layout *own_layout;
	GHashTable *logs; /* by path; NULL for one that does not parse */
	GPtrArray *owned;
	bool mode_known, has_entities;
};

void shelf_init(struct shelf *shelf, struct snapshot *files, const struct layout *layout);
void shelf_clear(struct shelf *shelf);
const struct layout *shelf_layout(struct shelf *shelf, GError **err);
bool shelf_has_entities(struct shelf *shelf);
/* A neighbouring file; NULL if it is absent or cannot be read, which its own review reports. */
const struct log *shelf_log(struct shelf *shelf, const struct artifact *artifact, const char *path);

/* Where an objective's folder has the file of that kind, given the path of another in it. */
char *path_beside(const char *path, const struct artifact *artifact);

struct span {
	size_t start, end;
};

struct review {
	struct shelf *shelf;
	const struct artifact *artifact;
	const char *path;
	const struct log *log; /* NULL if it does not parse */
	const GArray *fresh;   /* spans of its text that are new; NULL if all is */
	bool absent;           /* then the log is empty */
	rule_set wanted;
	GPtrArray *findings;
	struct text_cursor cursor;
};

/* Adds a finding at `offset`. With an `entry`, the message continues its name. */
struct finding *review_flag(struct review *review, enum rule_id rule, const struct entry *entry,
			    size_t offset, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Runs every judge that the review wants. */
void review_log(struct review *review);
/* For a text that does not parse. */
void review_broken(struct review *review, GBytes *text, const GError *cause);

/*
 * Many projects keep a TODO.md or a changelog in a style of their own. The rules of agentera's
 * style are only for those that keep its logs too, or that give such a rule a level.
 */
bool review_applies(const struct review *review, enum rule_id rule);
/* Removes the findings of rules that do not apply. */
void review_spare_own_style(struct review *review);

/* Removes the findings of rules that it does not want. */
void review_prune(struct review *review);

/* The start of a stored text, fit for a message. */
char *review_quote(struct slice text);
/* Absent, null, or nothing but spaces. */
bool value_is_blank(const struct yml_node *node);

void judge_markers(struct review *review);
void judge_keys(struct review *review);
void judge_fields(struct review *review);
void judge_numbers(struct review *review);
void judge_cycles(struct review *review);
void judge_dependencies(struct review *review);
void judge_closure(struct review *review);
void judge_mapping(struct review *review);
void judge_budgets(struct review *review);
void judge_references(struct review *review);
void judge_todo(struct review *review);
void judge_changelog(struct review *review);
void judge_design(struct review *review);
void judge_entity(struct review *review);

/* The parts of those that an entity's record needs too. `entry` may be NULL. */
void judge_record(struct review *review, enum entity_kind_id kind, const struct yml_node *record);
void judge_verified(struct review *review, const struct entry *entry, const struct yml_node *cycle);
void judge_entity_dependencies(struct review *review, const struct yml_node *record);
