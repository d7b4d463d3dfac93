/* Making a version of what CHANGELOG.md has under Unreleased. */
#pragma once

#include "edit/transaction.h"

/* As in "1.4.0" or "2.0-rc.1", with no "v". */
bool release_is_version(const char *text);

/* Puts a heading for `version` above those lines. Returns how many they are, or 0 with `err`. */
size_t release_promote(struct transaction *transaction, const char *version, const char *date,
		       GError **err);

/*
 * The feat and fix commits since the last release that have no line, oldest first, each as
 * "ID SUBJECT". One has a line if it added one, or if Unreleased has its id or most of its words.
 */
GPtrArray *release_find_unlisted(struct transaction *transaction, GError **err);
