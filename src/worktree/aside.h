/*
 * What `git worktree remove` would delete though no commit holds it, such as .env or a local
 * database. It is moved into the git dir, and kept there for a month.
 */
#pragma once

#include "git/repo.h"

typedef struct aside {
	char *folder;     /* NULL if there was nothing to move */
	GPtrArray *paths; /* below it, as they were in the worktree; a folder ends with a slash */
	long last_day;    /* on which it is sure to be there */
} Aside;

/* Moves all or none. It also deletes what was set aside earlier and has had its time. */
struct aside *aside_take(const struct repo *worktree, GError **err);
/* For a worktree that stays after all. */
void aside_give_back(const struct aside *aside, const struct repo *worktree);
void aside_free(struct aside *aside);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Aside, aside_free)
