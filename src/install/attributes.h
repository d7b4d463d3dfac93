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

/*
 * The paths of the artifacts at fixed places for which git does not use the driver. `overridden`,
 * unless it is NULL, gets a sentence for each that has another merge attribute.
 */
GPtrArray *attributes_find_uncovered(struct repo *repo, GPtrArray *overridden, GError **err);

/* Whether our lines give the path "merge=union". */
bool attributes_ask_for_union(const char *path);
