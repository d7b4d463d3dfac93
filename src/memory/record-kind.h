/*
 * Records are the entries of a log that is a folder, with one numbered file for each: ADRs, or
 * the tasks of Backlog.md. A project declares each kind of them in .agentera/config:
 *
 *	[agentera "adr"]
 *		folder = docs/adr
 *		word = ADR
 */
#pragma once

#include "git/snapshot.h"
#include "memory/kind.h"

/* Lends those of the project, as struct kind. They last as long as the process. */
const GPtrArray *record_kinds(struct repo *repo);
/* Settings that cannot be read declare none. This says so, where that would do harm. */
bool record_kinds_load(struct repo *repo, GError **err);

/* The kind whose folder is the nearest above `path`; or NULL. */
const struct kind *record_kind_above(struct repo *repo, const char *path);
/* Lends the kind's folders; or those that a commit from before they were moved declares. */
const char *const *record_folders_in(struct snapshot *files, const struct kind *kind);
/* As record_kind_above(), by those. */
const struct kind *record_kind_above_in(struct snapshot *files, const char *path);
/* The number of the record that `path` is, or in whose folder it lies; or NO_NUMBER. */
long record_number_around(struct repo *repo, const char *path);
/* The kind above, if `path` is directly in its folder or in that of a record; or NULL. */
const struct kind *record_kind_around(struct repo *repo, const char *path);
/* The same for a document. For any other file it is NULL, and no settings are read. */
const struct kind *record_kind_of(struct repo *repo, const char *path);
/* The kind whose index is at `path`; or NULL. */
const struct kind *record_kind_of_index(struct repo *repo, const char *path);
/* By its name or one of its words, in any letter case, also in the plural; or NULL. */
const struct kind *record_kind_named(struct repo *repo, const char *name);

/* What a folder's index may be called. It ends with NULL. */
extern const char *const record_index_names[];
