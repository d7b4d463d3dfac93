/* Making a plan, and adding tasks to it, in either layout. */
#pragma once

#include "edit/task.h"

/*
 * `fields` are those of plan.yaml, and may have `tasks`, whose dependencies are numbers or names in
 * that list. A plan that there is goes to the archive; unless it is finished, that needs `force`.
 */
bool plan_create(struct transaction *transaction, const cJSON *fields, bool force, GError **err);

/* Its dependencies are keys or names of the plan's tasks. Returns its key. */
char *plan_add_task(struct transaction *transaction, const cJSON *fields, GError **err);
