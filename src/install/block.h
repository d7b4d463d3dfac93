/* Our lines in a file of git's that is the user's, such as .gitattributes, kept as one block. */
#pragma once

#include "base/error.h"

enum block_place { BLOCK_IN_PLACE, BLOCK_AT_END };

/* A new block goes to the end. `changed` may be NULL. */
bool block_write(const char *path, const char *lines, enum block_place place, bool *changed,
		 GError **err);
/* Also the file, if that leaves it empty. */
bool block_remove(const char *path, GError **err);
