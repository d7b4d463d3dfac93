/*
 * Where no sides met, as when an entry is renumbered by hand or two had one number, they cannot say
 * whose a line is. The commit that wrote it can. The line means the entry that had its number
 * there; if two had it, the one that this commit brought or edited, or whose title stands in the
 * line. But a commit that took the line from an offshoot (history/copies.h) did not write it.
 */
#pragma once

#include "history/site.h"

typedef struct writers Writers;

/*
 * Borrows both. `uncommitted`, which may be NULL, is the version that wrote what no commit has.
 * The sites that it decides point into it.
 */
struct writers *writers_new(struct project *now, struct project *uncommitted);
void writers_free(struct writers *writers);

/* Decides each of `sites`, which are those of `path` now, that asks for its writer. */
bool writers_decide(struct writers *writers, struct sites *sites, const char *path, GError **err);
