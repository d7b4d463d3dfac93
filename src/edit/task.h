/* Taking a plan's tasks from state to state, and the plan to the archive. */
#pragma once

#include "edit/transaction.h"
#include "memory/plan.h"

#define BLOCKED_REASON "blocked_reason"

/* The plan as the transaction has it. Refuses if there is none. */
struct plan *task_load_plan(struct transaction *transaction, GError **err);

/*
 * The task that `key` names. With none, the one that is meant: the next to start, or the only
 * one in progress to finish or block.
 */
const struct task *task_choose(const struct plan *plan, const char *key, enum task_state to,
			       GError **err);

/* Refuses to start or finish a task before those that it needs, and to reopen one. */
bool task_may_become(const struct task *task, enum task_state to, GError **err);

/* `reason`, which may be NULL, says why it is blocked. The plan's own status follows its tasks.
 * TASK_SKIPPED is for edit/verdict.h. */
bool task_set_state(struct transaction *transaction, const struct plan *plan,
		    const struct task *task, enum task_state to, const char *reason, GError **err);

/* For an entity, "active" is saved as "open". */
bool task_set_plan_status(struct transaction *transaction, const struct plan *plan,
			  const char *status, GError **err);

/* Returns where the plan is now. */
char *task_archive_plan(struct transaction *transaction, const struct plan *plan, GError **err);
