/* A commit of the artifacts alone, so that a worktree made from HEAD starts from current memory. */
#pragma once

#include "memory/layout.h"
#include "workflow/turn.h"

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
 * It calls repo_forget(), and needs worktree_lock() to be free.
 */
struct checkpoint *checkpoint_make(struct repo *repo, const char *skill, GError **err);
/* The same for a caller that has its turn already. */
struct checkpoint *checkpoint_make_in(struct turn *turn, const char *skill, GError **err);
/* What it would commit. */
struct checkpoint *checkpoint_preview(struct repo *repo, const char *skill, GError **err);
void checkpoint_free(struct checkpoint *checkpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkpoint, checkpoint_free)
