/* The branches that work comes home to, and the other places where an entry can stand. */
#pragma once

#include "git/repo.h"

struct trunk {
	GPtrArray *names;     /* "main", "develop": in rank; none if there is no branch at all */
	GPtrArray *published; /* the ref of each remote's copy of each, which need not exist */
	GPtrArray *local;     /* the refs that exist, but for one that a rebase is replacing */
	char *current;        /* the branch checked out or being rebased, as a full ref; or NULL */
	char *upstream;       /* the ref that it follows, or NULL */
	bool checked_out;     /* commits made here are a trunk's */
	bool rebasing;
};

/* Starts the reading early. */
void trunk_prepare(struct repo *repo);

/* Those of agentera.trunk; else a remote's HEAD, else main or master, else the current branch. */
const struct trunk *trunk_of(struct repo *repo, GError **err);
/* The same, but from now on as if no branch were checked out: for work on other branches. */
const struct trunk *trunk_from_outside(struct repo *repo, GError **err);

/* Whether "refs/heads/main" or "main" is one of them. */
bool trunk_has(const struct trunk *trunk, const char *branch);
