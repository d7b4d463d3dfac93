/* The versions that one file has had, newest first, read only as far as the caller goes. */
#pragma once

#include "git/object.h"

/* Ends the walk where the file was made. A young log may stand on a million commits. */
#define SINCE_BIRTH "--remove-empty"

typedef struct versions Versions;

/* `revisions` are arguments for `git rev-list`, such as "--first-parent" and "main"; or none. */
struct versions *versions_open(struct repo *repo, const char *const *revisions, const char *path,
			       GError **err);
/* Goes on from where an earlier command stopped, if all commits are named by id. Call it first. */
void versions_use_cache(struct versions *versions);
void versions_free(struct versions *versions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Versions, versions_free)

/* The next content not seen before; NULL at the end, or with `err` set. `commit` may be NULL. */
GBytes *versions_next(struct versions *versions, struct object_id *commit, GError **err);
