/* The projects in which sessions ran. Many of their folders no longer exist. */
#pragma once

#include "features/corpus/folder.h"
#include "memory/layout.h"

struct project {
	char *id;              /* the name of its folder; of the main work tree, for a linked one */
	char *path;            /* the top of the work tree; NULL if only a name is known */
	const char *runtime;   /* the first that was seen to work in it */
	struct layout *layout; /* loaded on first use */
	bool layout_tried;
};

typedef struct projects {
	GPtrArray *all;
	GHashTable *by_folder, *by_alias;
} Projects;

struct projects *projects_new(void);
void projects_free(struct projects *projects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Projects, projects_free)

/* The work tree that holds `folder`, else that folder itself. NULL for NULL or "". */
struct project *projects_at(struct projects *projects, const char *folder);
/*
 * Runtimes name a project's store by the MD5 of its path, or by its path with dashes for all but
 * letters and digits. This looks among the folders seen so far, then on the disk.
 */
struct project *projects_called(struct projects *projects, const char *alias);

/* Which of its artifacts an absolute path is; NULL if none. */
const struct kind *project_classify(struct project *project, const char *path);
