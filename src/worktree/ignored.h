/* Ignored memory, such as evidence that awaits review, which lands with its worktree. */
#pragma once

#include "git/repo.h"

/*
 * Copies each such file to the same path in `to`, and adds the paths written to `carried`. It
 * overwrites nothing: beside a file that differs, the copy is called PATH.from-WORKTREE.
 */
bool carry_ignored(struct repo *from, struct repo *to, GPtrArray *carried, GError **err);
