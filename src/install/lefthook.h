/* Our jobs in lefthook's local settings, an untracked file of each work tree. */
#pragma once

#include "install/hook-script.h"

#define LEFTHOOK_LOCAL "lefthook-local.yml"
/* Ends the name of the hook that a job calls. */
#define LEFTHOOK_SUFFIX ".agentera"

bool lefthook_is_configured(const char *top);
/* Whether the project's settings name that hook. */
bool lefthook_wants(const char *top, const struct hook *hook);

/* These succeed if there is nothing to do. */
bool lefthook_add_job(const char *top, const struct hook *hook, GError **err);
bool lefthook_remove_job(const char *top, const struct hook *hook, GError **err);

bool lefthook_runs_job(const char *top, const struct hook *hook);
