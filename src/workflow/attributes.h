/* The lines that tell git which files are ours to merge, kept as one block among the user's. */
#pragma once

#include "memory/layout.h"

#define DRIVER_NAME "agentera"

/* With a NULL `layout`, only for paths that no other project would have. */
char *attributes_for(const struct layout *layout);

/* Puts `lines` in the file as our block, or with NULL removes the block. */
bool attributes_write(const char *path, const char *lines, bool *changed, GError **err);
