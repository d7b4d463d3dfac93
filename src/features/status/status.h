/* Where a project stands, as plain data. features/status/render.h and `prime` put it into words. */
#pragma once

#include "base/day.h"
#include "base/finding.h"
#include "features/roadmap/progress.h"
#include "memory/plan.h"
#include "memory/project.h"
#include "memory/record-list.h"
#include "memory/stored-log.h"
#include "merge/forecast.h"

#define AUDIT_STALE_DAYS 30
#define AUDIT_STALE_CYCLES 10

enum trend { TREND_UNKNOWN, TREND_IMPROVING, TREND_STABLE, TREND_DEGRADING };

struct health {
	const struct entry *audit; /* the latest; NULL if there is none */
	char grade;                /* its worst, 'A' to 'F'; or 0 */
	const char *weakest;       /* the dimension that has it, unless all do; or NULL */
	enum trend trend;
	long age;            /* in days; NO_DAY if it has no date */
	size_t cycles_since; /* dated after it */
	bool stale;
};

/* Something that needs attention. */
struct notice {
	enum todo_section severity; /* from critical to annoying, which is mere advice */
	const char *kind;           /* "finding", "stale", "uncommitted": see the manual */
	char *text;
	char *advice; /* or NULL */
};

struct action {
	const char *kind;       /* "mend", "task", "todo": see the manual */
	const char *capability; /* "build", "audit", "discuss", "plan", "optimize" or "vision" */
	char *text;
	char *command; /* that helps with it, or NULL */
};

struct active_objective {
	char *name; /* of its folder; NULL if no objective is open */
	char *title;
	size_t experiments, kept;
};

#define RECORDS_TOLD 10

struct record_folder {
	const struct kind *kind;
	guint count;
	GPtrArray *newest; /* of struct record; at most RECORDS_TOLD */
};

/* What another worktree has that this one lacks, in words such as "Task 2" and "Decision 4". */
struct flight {
	const char *worktree;
	GPtrArray *tasks, *entries;
	GPtrArray *clashes; /* those of the entries that cannot all keep their number */
};

typedef struct status {
	struct project *worktree;
	struct repo *repo; /* this and the next two are the work tree's */
	struct snapshot *files;
	const struct layout *layout;
	struct snapshot *head;
	char *project;
	bool empty; /* nothing has been recorded yet */
	bool entities;
	bool is_busy;          /* git is in the middle of a merge, a rebase or the like */
	GPtrArray *unmigrated; /* paths of v1 Markdown that has no successor yet */

	/* Each is NULL if its file cannot be read; a notice then says why. */
	struct stored_log *decisions, *cycles, *audits, *todo;
	struct plan *plan; /* also NULL if there is none */
	bool plan_unreadable;
	GPtrArray *faults; /* a GError for each file that cannot be read */

	struct health health;
	size_t todo_counts[TODO_SECTIONS];
	const struct entry *top_todo;   /* the first of the gravest, or NULL */
	const struct entry *last_cycle; /* or NULL */
	GPtrArray *reviews;             /* the decisions that await one, newest first */
	struct active_objective objective;
	struct roadmaps *roadmaps;
	GPtrArray *records;            /* of struct record_folder */
	GPtrArray *siblings, *flights; /* of struct sibling, and of struct flight */

	GPtrArray *findings;            /* of the rules that a file shows by itself */
	GPtrArray *stale_mentions;      /* the findings of the rule mention-stale */
	GPtrArray *uncommitted, *stale; /* paths */
	bool stale_by_plan;             /* and not merely older than the last cycle */
	GArray *moves;       /* of struct new_entry: our entries whose numbers a pull will change */
	char *moves_against; /* "origin/main" */
	GPtrArray *notices;  /* the gravest first */
	struct action next;
} Status;

/* It changes nothing. A file that cannot be read is a notice, and no error. */
struct status *status_load(struct repo *repo, GError **err);
void status_free(struct status *status);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Status, status_free)

/* "improving", "stable" or "degrading"; NULL if it is unknown. */
const char *trend_name(enum trend trend);
