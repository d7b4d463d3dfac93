/* A commit of the artifacts alone, so that a worktree made from HEAD starts from current memory. */
#pragma once

#include "check/checkpoint-scope.h"
#include "git/turn.h"
#include "memory/capability.h"

typedef struct checkpoint {
	char *subject;
	GPtrArray *changes;      /* of struct file_change; empty if there was nothing to commit */
	GPtrArray *left_out;     /* see checkpoint_pending() */
	struct object_id commit; /* empty if none was made */
	char *refusal;           /* what the hooks said to a first try that failed, or NULL */
	GPtrArray *mends;        /* one line for each thing mended after that */
	char *said;              /* what they said to the commit that was made, or NULL */
} Checkpoint;

/*
 * Commits through the hooks. After a refusal it mends what is safe to mend and tries once more;
 * after a second, the error holds the hooks' words, and HEAD, index and files are as they were.
 * It calls repo_forget(), and needs worktree_lock() to be free. A `dry` one commits nothing.
 */
struct checkpoint *checkpoint_make(struct turn *turn, const char *skill, bool dry, GError **err);
/* The same, of only the artifacts that a capability writes; of all for NULL. */
struct checkpoint *checkpoint_make_for(struct turn *turn, const struct capability *only,
				       const char *skill, bool dry, GError **err);
void checkpoint_free(struct checkpoint *checkpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkpoint, checkpoint_free)
