/* What git is in the middle of. It starts no process, except where refs are kept in a reftable. */
#pragma once

#include "git/repo.h"

/* What the next commit will be made of. */
enum operation_type {
	OPERATION_NONE,
	OPERATION_MERGE,
	OPERATION_SQUASH,
	OPERATION_PICK, /* in a rebase too; and a revert, which picks the commit before */
};

/* What goes on round that, and will go on after it. */
enum sequence { SEQUENCE_NONE, SEQUENCE_PICKS, SEQUENCE_REBASE, SEQUENCE_AM };

/* Any string may be NULL, and an id may be abbreviated. */
typedef struct operation {
	enum operation_type type;
	bool is_recorded; /* of a merge: MERGE_HEAD is there, as it is not in a fast-forward */
	char **heads;     /* the commits that it brings in; never NULL */
	char *reverted;   /* the base of a pick that is a revert */

	enum sequence sequence;
	char *start;   /* HEAD before it */
	char *end;     /* the last commit of a range of picks */
	char *onto;    /* of a rebase */
	char *branch;  /* that is being rebased, as a full ref */
	bool has_more; /* picks follow the present one */
} Operation;

/* Git has recorded no pick yet when it calls a driver, unless it is rebasing. */
bool operation_read(struct repo *repo, struct operation *operation, GError **err);
void operation_release(struct operation *operation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Operation, operation_release)

static inline bool operation_is_under_way(const struct operation *operation)
{
	return operation->type != OPERATION_NONE || operation->sequence != SEQUENCE_NONE;
}

/* Refuses while one is under way. */
bool operation_refuse_any(struct repo *repo, GError **err);

/* The path of the "old new" lines that a rebase gives to post-rewrite. */
char *operation_rewritten_path(const struct repo *repo);

/* Whether the rebase has squashed that commit into the one before. */
bool operation_has_squashed(const struct repo *repo, const char *id);

/* The stashes: the one that `--autostash` will apply, if any, and then the user's. */
GPtrArray *stashes_list(struct repo *repo, bool *has_autostash, GError **err);

/* The trimmed text of a file in the git dir, or NULL. */
char *operation_file(const struct repo *repo, const char *name);
