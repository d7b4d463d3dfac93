/* The work trees and other folders in which sessions ran. Many of their folders no longer exist. */
#pragma once

#include "memory/layout.h"

struct workspace {
	char *id;              /* the name of its folder; of the main work tree, for a linked one */
	char *path;            /* the top of the work tree; NULL if only a name is known */
	const char *runtime;   /* the first that was seen to work in it */
	struct layout *layout; /* loaded on first use */
	bool layout_tried;
};

typedef struct workspaces {
	GPtrArray *all;
	GHashTable *by_folder, *by_alias;
} Workspaces;

struct workspaces *workspaces_new(void);
void workspaces_free(struct workspaces *workspaces);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspaces, workspaces_free)

/* The work tree that holds `folder`, else that folder itself. NULL for NULL or "". */
struct workspace *workspaces_at(struct workspaces *workspaces, const char *folder);
/*
 * Runtimes name a workspace's store by the MD5 of its path, or by its path with dashes for all but
 * letters and digits. This looks among the folders seen so far, then on the disk.
 */
struct workspace *workspaces_called(struct workspaces *workspaces, const char *alias);

/* Which of its artifacts an absolute path is; NULL if none. */
const struct kind *workspace_classify(struct workspace *workspace, const char *path);

/* The paths in a folder, in order. NULL if it cannot be listed. */
GPtrArray *folder_list(const char *folder, GError **err);
/* The paths below a folder that match a shell pattern, in order. */
GPtrArray *folder_glob(const char *folder, const char *pattern);
