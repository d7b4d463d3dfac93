/* The files of features that no person edits, and that should never stop a merge. */
#pragma once

#include "format/lines.h"

/* Their merge; NULL for any other file. */
GBytes *generated_merge(const char *path, GBytes *const text[SIDES]);
