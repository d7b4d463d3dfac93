/* The current plan, from plan.yaml or from entities: its tasks, and which can be taken up. */
#pragma once

#include "memory/project.h"

#define SUPERSEDED_BY "superseded_by"
#define SUPERSEDED_REASON "superseded_reason"
/* After that many failed evaluations a task is blocked for good. */
#define TASK_FAILURE_LIMIT 2

enum task_state {
	TASK_PENDING, /* also a status that we do not know */
	TASK_IN_PROGRESS,
	TASK_BLOCKED,
	TASK_COMPLETE,
	TASK_SKIPPED, /* or superseded */
	TASK_STATES,
};

/* As a file spells them, and the glyph that stands beside each. */
extern const char *const task_state_names[TASK_STATES], *const task_state_glyphs[TASK_STATES];

struct task {
	long number;      /* NO_NUMBER for an entity */
	char *key;        /* what depends_on calls it: its digits, or its id */
	const char *name; /* never NULL */
	enum task_state state;
	const char *path;
	const struct yml_node *node;
	GPtrArray *needs;   /* the tasks that it depends on, or that supersede those */
	bool needs_unknown; /* it also depends on one that does not exist */
	const char *holder; /* another worktree that has taken it up; see worktree/siblings.h */
};

typedef struct plan {
	char *path;
	const char *id;              /* of an entity; else NULL */
	const struct yml_node *node; /* holds header, what and why */
	const char *title;           /* never NULL */
	struct slice created;        /* YYYY-MM-DD, or empty */
	bool closed;                 /* its header says that it is over */
	struct task *tasks;          /* as they stand; entities after what they depend on */
	size_t count, counts[TASK_STATES];
	struct log *log;        /* of plan.yaml; else NULL */
	GPtrArray *entities[2]; /* plans and tasks, which own the nodes */
} Plan;

/*
 * `*plan` is NULL if there is none. Among entities it is the newest that is not closed, or else
 * the newest that is complete and not archived. An error names the file.
 */
bool plan_load(struct project *project, struct plan **plan, GError **err);
void plan_free(struct plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* By "3", "Task 3" or an id; NULL if there is none. */
const struct task *plan_find(const struct plan *plan, const char *key);

/* The tasks that are complete or skipped. */
size_t plan_done(const struct plan *plan);
/* It is closed, or it has tasks and all are done. */
bool plan_is_finished(const struct plan *plan);

/* Whether the header of that plan.yaml says that it is over, although a task is not done. */
bool plan_is_closed_early(const struct log *log);

/* The first in progress that waits for nothing, else the first such that is pending; or NULL. */
const struct task *plan_next(const struct plan *plan);

/* What an item of depends_on names: "3" for "Task 3", "#3" or "03". NULL if empty or "none". */
const char *task_key(const char *text);

bool task_is_done(const struct task *task);
bool task_is_superseded(const struct task *task);
/* How many of its evaluations have failed. */
long task_failures(const struct task *task);
/* The first task that it needs and that is not done; or NULL. */
const struct task *task_waits_for(const struct task *task);
