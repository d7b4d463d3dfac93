/*
 * Judging the files of a snapshot by the rules:
 *
 *	g_autoptr(Check) check = check_new(files, NULL, RULES_ALL, err);
 *	check_add_parent(check, "HEAD");	(leave this out to hear of old faults too)
 *	g_autoptr(GPtrArray) findings = check_run(check, paths, err);
 *
 * Given earlier versions it is a ratchet, and reports only what `files` brings in. To judge a
 * text that is not saved yet, snapshot_put() it.
 */
#pragma once

#include "check/rules.h"
#include "memory/layout.h"
#include "memory/log.h"

typedef struct check Check;

/* Borrows both. A NULL `layout` is loaded from `files`. */
struct check *check_new(struct snapshot *files, const struct layout *layout, rule_set wanted,
			GError **err);
void check_free(struct check *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Check, check_free)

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

#define NO_CHECKERS ((const struct checker *const[]){ NULL })

/* Whether one of `checkers`, which ends with NULL, wants the file. */
bool checkers_want(const struct checker *const *checkers, const char *path);

/* Borrows the list, which ends with NULL. */
void check_use(struct check *check, const struct checker *const *checkers);
/* Borrows a file that the caller has parsed already. */
void check_lend(struct check *check, const char *path, const struct log *log);

/* A commit whose faults are old and whose entries must stay. One that is unborn has no files. */
void check_add_parent(struct check *check, const char *commit);
/*
 * A change from `base` to `commit` that is brought in without becoming a parent: a squash, a
 * pick or a revert. A NULL `base` is the merge base with the first parent.
 */
void check_add_side(struct check *check, const char *commit, const char *base);
/* Borrows a state that the files had on their way here: whatever was wrong in it is old. */
void check_add_draft(struct check *check, struct snapshot *draft);

/* `files` are an old commit's, which could compact only what the trunk had up to `footing`. */
void check_rewind(struct check *check, const char *footing);

/* The paths of all that it can judge. An artifact with one fixed path need not exist. */
GPtrArray *check_list(struct check *check, GError **err);

/*
 * Judges those of `paths` that are artifacts or a checker's; NULL stands for all that there are.
 * Returns the findings, sorted, at their configured levels. Bad input is a finding, not an error.
 */
GPtrArray *check_run(struct check *check, const GPtrArray *paths, GError **err);

/*
 * The same in one step, for an edit of the work tree by RULES_EDIT: what `after` brings in that
 * `before` lacked. Only entries that HEAD has must stay. With no `before`, old faults count too.
 */
GPtrArray *check_edit(struct snapshot *before, struct snapshot *after, const GPtrArray *paths,
		      GError **err);
