/* The lines that tell git which files are ours to merge. */
#pragma once

#include "memory/layout.h"

#define DRIVER_NAME "agentera"
#define TRACKED_ATTRIBUTES ".gitattributes"

enum attributes_file {
	ATTRIBUTES_UNTRACKED, /* for all that any branch may come to hold */
	ATTRIBUTES_TRACKED,   /* with no word of other tools that the project does not use */
};

/* With a NULL `repo`, only for paths that no other project would have. */
char *attributes_for(struct repo *repo, enum attributes_file file, GError **err);

struct stray {
	char *path;
	char *attribute; /* "merge=union", "-merge"; NULL if none is given */
};

/* The artifacts at fixed places for which git does not use the driver. */
GPtrArray *attributes_find_strays(struct repo *repo, GError **err);
