/* The branch that all work comes home to, and the other places where an entry can stand. */
#pragma once

#include "git/repo.h"

struct trunk {
	char *name;           /* "main"; NULL if there is no branch at all */
	char *current;        /* the branch checked out or being rebased, as a full ref; or NULL */
	bool checked_out;     /* commits made here are the trunk's */
	char *local;          /* its ref; NULL if there is none, or a rebase is replacing it */
	GPtrArray *published; /* the ref of each remote's copy, which need not exist */
	char *upstream;       /* the ref that the current branch follows, or NULL */
};

/* Starts the reading early. */
void trunk_prepare(struct repo *repo);

/* It is agentera.trunk, else a remote's HEAD, else main or master, else the current branch. */
const struct trunk *trunk_of(struct repo *repo, GError **err);
