/* Copies of commits that differ only in some files, in their parents and in their message. */
#pragma once

#include "git/pack.h"
#include "git/snapshot.h"

/*
 * Adds to `pack` a commit with the parents and the message that `commit` has been given, and with
 * the edits of `files`, a snapshot of its tree. Other headers stay; a signature is made again.
 */
bool commit_rewrite(struct pack *pack, const struct commit *commit, struct snapshot *files,
		    struct object_id *copy, GError **err);

/* The same for a new commit of the user's, signed if commit.gpgSign says so. */
bool commit_create(struct pack *pack, const struct object_id *tree, const char *const *parents,
		   const char *message, struct snapshot *files, struct object_id *id, GError **err);
