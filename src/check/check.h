/*
 * Checking the files of a snapshot by the rules:
 *
 *	g_autoptr(Check) check = check_new(files, RULES_ALL, no_checkers, err);
 *	check_add_parent(check, "HEAD");	(leave this out to hear of old faults too)
 *	g_autoptr(GPtrArray) findings = check_run(check, paths, err);
 *
 * Given earlier versions it is a ratchet, and reports only what `files` brings in. To check a
 * text that is not saved yet, snapshot_put() it.
 */
#pragma once

#include "check/rules.h"
#include "memory/project.h"

/* A feature's own rules. Its faults pass through the ratchet and the settings like any other. */
struct checker {
	const struct rule *rules;
	size_t rule_count;
	const char *const *folders; /* below which its files lie; ends with NULL */
	bool (*wants)(const char *path);
	/* Adds to `findings`; the file exists. False only if something could not be read. */
	bool (*run)(struct snapshot *files, const char *path, GBytes *text, GPtrArray *findings,
		    GError **err);
};

extern const struct checker *const no_checkers[];

/* Whether one of `checkers`, which ends with NULL, wants the file. */
bool checkers_want(const struct checker *const *checkers, const char *path);

typedef struct check {
	struct project *project;
	rule_set wanted;
	const struct checker *const *checkers;
	GPtrArray *origins; /* of struct origin; see check/ratchet.h */
	/* For an old commit: only what the trunk had up to this one counts as the trunk's. */
	const char *horizon;
} Check;

/* Shares `files`, and borrows `checkers`. */
struct check *check_new(struct snapshot *files, rule_set wanted,
			const struct checker *const *checkers, GError **err);
void check_free(struct check *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Check, check_free)

/* A commit whose faults are old and whose entries must stay. One that is unborn has no files. */
void check_add_parent(struct check *check, const char *commit);
/* After the parents: a state that the files had on their way here, whose faults are old too. */
void check_add_interim(struct check *check, struct snapshot *files);
/* The parents of the commit that would be made now, and what it squashes, picks or amends. */
bool check_add_next_commit(struct check *check, GError **err);
/* The same of one that exists. Refuses one whose parents a shallow clone lacks. */
bool check_add_commit(struct check *check, const struct commit *commit, GError **err);

/* The paths of all that it can check. An artifact with one fixed path need not exist. */
GPtrArray *check_list(struct check *check, GError **err);

/*
 * Checks those of `paths` that are artifacts or a checker's; NULL stands for all that there are.
 * Returns the findings, sorted, at their configured levels. Bad input is a finding, not an error.
 */
GPtrArray *check_run(struct check *check, const GPtrArray *paths, GError **err);
