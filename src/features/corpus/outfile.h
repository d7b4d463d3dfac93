/* A private file that is too large for file_replace(). One at a time. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct outfile {
	FILE *stream;
	char *path;
	char *draft; /* NULL for a pipe or a device, which is written to directly */
} Outfile;

/* Makes missing folders, which are private too. */
struct outfile *outfile_open(const char *path, GError **err);
/* Until this succeeds the old file stands, and freeing or an interrupt removes the new one. */
bool outfile_commit(struct outfile *file, GError **err);
void outfile_free(struct outfile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outfile, outfile_free)
