/* Branches here and on a remote: listing, fetching and advancing them. No local hook runs. */
#pragma once

#include "git/object.h"

#define REMOTE_PREFIX "refs/remotes/"

struct ref {
	char *name;     /* in full */
	char *worktree; /* where it is checked out, or empty */
	struct object_id id;
};

/* The local branches and the remotes', as struct ref. Symbolic ones are left out. */
GPtrArray *refs_list(const struct repo *repo, GError **err);
const struct ref *refs_find(const GPtrArray *refs, const char *name);
/* The names of those that hold a tag such as "v1.2", which `commit` does not. */
GPtrArray *refs_with_own_release(const struct repo *repo, const char *commit, GError **err);
/* "main" or "origin/main". */
const char *ref_short_name(const char *name);

struct ref_update {
	const char *branch;    /* as the repository that has it calls it */
	const char *from, *to; /* it is refused unless it is at `from` */
	char *refusal;         /* set if it was */
};

/* These two take an array of struct ref_update. One that is refused does not hold up the rest. */
void refs_advance(const struct repo *repo, GArray *updates, const char *reason);
bool remote_push(const struct repo *repo, const char *remote, GArray *updates, GError **err);

/* Makes the remote-tracking branches what the remote has. Call repo_forget() afterwards. */
bool remote_fetch(const struct repo *repo, const char *remote, GError **err);
