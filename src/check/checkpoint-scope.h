/* What a checkpoint is called, and which files it takes. */
#pragma once

#include "memory/project.h"

/* "chore(NAME): checkpoint before worktree dispatch", with any name or none. */
bool checkpoint_is_subject(struct slice subject);
/* A NULL `skill` is "agentera". Refuses a name that would not fit between the brackets. */
char *checkpoint_subject(const char *skill, GError **err);

/* By the path alone. It reads agentera.checkpoint.path only for one that is no artifact. */
bool checkpoint_may_hold(struct repo *repo, const struct layout *layout, const char *path);
/* They cover all that it may hold, and spare git a walk through the rest of the project. */
char **checkpoint_pathspecs(struct repo *repo, GError **err);
/*
 * The paths that it may hold and that git reports as changed or untracked. An untracked one that
 * only a tracked file asks for goes to `left_out` instead, unless that is NULL.
 */
GPtrArray *checkpoint_pending(struct repo *repo, GPtrArray *left_out, GError **err);
