/* What becomes of a task that is judged: it passes, it fails, or others take its place. */
#pragma once

#include "edit/task.h"

/* `evidence` is what was seen; a pass may have none. The second failure blocks the task. */
bool task_evaluate(struct transaction *transaction, const struct plan *plan,
		   const struct task *task, bool passes, const char *evidence, GError **err);

/* `keys` name the tasks that do its work instead. Whatever needed it now waits for those. */
bool task_supersede(struct transaction *transaction, const struct plan *plan,
		    const struct task *task, char **keys, const char *reason, GError **err);
