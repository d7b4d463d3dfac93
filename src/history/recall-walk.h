/* Inside history/recall.h: the wordings that were seen, and which of them are one entry. */
#pragma once

#include "history/recall.h"

struct sighting {
	struct wording wording; /* first, so that freeing either frees both */
	char *id;
	struct sighting *same_as; /* leads to the one that stands for its entry */
	size_t depth;             /* how many commits were visited before its own */
	bool present;             /* the work tree has it */
	bool final;               /* on some line of descent, no full text follows it */
};

struct sighting *sighting_new(const struct entry *entry, const char *id);
void sighting_free(void *sighting);
/* The same for all sightings of one entry. It is the present one, if there is one. */
struct sighting *sighting_root(struct sighting *sighting);

/* Sets its horizon to a commit whose log is well short of `sought`, if there is one. */
bool history_find_horizon(struct repo *repo, struct history *history, long sought, GError **err);
/*
 * Adds to `sightings` what the commits hold. Its first items stand for the entries of `present`,
 * in their order.
 */
bool history_trace(struct repo *repo, const struct history *history, const struct log *present,
		   GPtrArray *sightings, GError **err);
/* Adds the entities that commits have deleted. */
bool history_trace_deleted(struct repo *repo, const struct artifact *artifact, GPtrArray *sightings,
			   GError **err);

struct history *history_new(const struct artifact *artifact, const char *path);
/* Makes its entries of the sightings, which it takes over. `present` may be NULL. */
void history_gather(struct history *history, const struct journal *present, GPtrArray *sightings);
