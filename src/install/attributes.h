/* The lines that tell git which files are ours to merge. */
#pragma once

#include "memory/layout.h"

#define DRIVER_NAME "agentera"

/* With a NULL `layout`, only for paths that no other project would have. */
char *attributes_for(const struct layout *layout);
