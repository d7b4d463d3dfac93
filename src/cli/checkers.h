/* The rules that features bring, and how entry points tell of findings. */
#pragma once

#include "check/check.h"
#include "cli/cli.h"

/* Ends with NULL. */
extern const struct checker *const all_checkers[];

/*
 * For a hook: prints `findings`, which it frees, or else `err`, and returns the exit code. After
 * an error it says how `git VERB` can go ahead all the same.
 */
int findings_report(GPtrArray *findings, const GError *err, const char *verb);
