/*
 * The attachments of a record are the other files below its kind's folder that have its name in
 * their path: "0012-cache/plan.png", "images/0012-cache.svg". They are renamed with it.
 */
#pragma once

#include "memory/project.h"

/* The path of the record's file, or of an attachment, under that number. NULL for any other. */
char *attachment_path_as(const struct entry *entry, const char *path, long number);

/* The paths of those that `files` has, links included. It may lack the record itself. */
GPtrArray *attachments_list(struct snapshot *files, const struct entry *entry, GError **err);

/*
 * Renames them for that number. It overwrites no file. If one is in the way, it refuses; or, with
 * `may_stay`, it leaves that attachment where it is.
 */
bool attachments_move(struct snapshot *files, const struct entry *entry, long number, bool may_stay,
		      GError **err);

bool refuse_rename(const char *old, const char *new, GError **err);
/* For an attachment called ".git". The git dir that it names has its path, and would lose it. */
bool refuse_checkout(const char *git_file, GError **err);
