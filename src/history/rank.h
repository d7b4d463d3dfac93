/* Where the entries of a log already stand: on remotes, upstream and on the local trunk. */
#pragma once

#include "git/repo.h"
#include "merge/merge.h"

/* As published_breaches(), but none if another remote's trunk had taken the number too. */
GArray *trunk_breaches(struct repo *repo, const char *path, const struct log *published,
		       const struct log *now);

/* The file on each remote's trunk, the upstream and the local trunk, as GBytes in that rank. */
GPtrArray *standings_read(struct repo *repo, const char *path, const char *target,
			  bool published_only, GError **err);
