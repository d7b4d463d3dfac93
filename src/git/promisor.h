/* A partial clone, in which git fetches each missing object by itself, with a connection each. */
#pragma once

#include "git/repo.h"

/*
 * Fetches those of the blobs, an array of ids, that are missing, all at once. In a whole clone it
 * does nothing. A failure is left for the reading of the blob to report.
 */
void promisor_fetch(struct repo *repo, const GPtrArray *blobs);
/* The same for what the commits and their parents have at `paths`, and at the path `also`. */
void promisor_fetch_around(struct repo *repo, const GPtrArray *commits, const GPtrArray *paths,
			   const char *also);
