/* What git is in the middle of, as far as a driver or a hook can tell without asking it. */
#pragma once

#include "git/repo.h"

/* The commits that `git merge` is bringing in, from its environment. Never NULL. */
char **operation_merge_heads(void);

struct rebase_state {
	char *onto, *old_tip, *picking; /* any may be NULL; `picking` may be abbreviated */
};

/* False if there is no rebase. */
bool rebase_state_read(const struct repo *repo, struct rebase_state *state);
void rebase_state_release(struct rebase_state *state);
typedef struct rebase_state RebaseState;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RebaseState, rebase_state_release)

/* The "old new" lines that a rebase has for post-rewrite; or NULL. */
char *operation_rewritten(const struct repo *repo);

/* The trimmed text of a file in the git dir, or NULL. */
char *operation_file(const struct repo *repo, const char *name);

/* Refuses in the middle of a merge, a rebase, a pick or the like. */
bool operation_refuse_any(struct repo *repo, GError **err);
