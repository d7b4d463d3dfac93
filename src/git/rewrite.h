/* Copies of commits that differ only in some files, and in their parents. */
#pragma once

#include "git/pack.h"
#include "git/snapshot.h"

/*
 * `files` is a snapshot of `commit` in which files that exist have been edited. Author, dates and
 * message stay, and a signed commit is signed again. The copy is in `pack`, or already stored.
 */
bool commit_rewrite(struct pack *pack, const struct commit *commit, struct snapshot *files,
		    const GArray *parents, struct object_id *copy, GError **err);
