/* Inside history/recall.h: the wordings that were seen, and which of them are one entry. */
#pragma once

#include "history/recall.h"

struct entry_version {
	struct wording wording; /* first, so that freeing either frees both */
	char *id;
	struct entry_version *same_as; /* leads to the one that stands for its entry */
	size_t depth;                  /* how many commits were visited before its own */
	bool present;                  /* the work tree has it */
	bool final;                    /* on some line of descent, no full text follows it */
};

struct entry_version *entry_version_new(const struct entry *entry, const char *id);
void entry_version_free(void *entry_version);
/* The same for all sightings of one entry. It is the present one, if there is one. */
struct entry_version *entry_version_root(struct entry_version *entry_version);

/* Sets its horizon to a commit whose log is well short of `sought`, if there is one. */
bool history_find_horizon(struct repo *repo, struct history *history, long sought, GError **err);
/*
 * Adds to `entry_versions` what the commits hold. Its first items stand for the entries of
 * `present`, in their order.
 */
bool history_trace(struct repo *repo, const struct history *history, const struct log *present,
		   GPtrArray *entry_versions, GError **err);
/* Adds the entities that commits have deleted. */
bool history_trace_deleted(struct repo *repo, const struct kind *kind, GPtrArray *entry_versions,
			   GError **err);

struct history *history_new(const struct kind *kind, const char *path);
/* Makes its entries of the sightings, which it takes over. `present` may be NULL. */
void history_gather(struct history *history, const struct stored_log *present,
		    GPtrArray *entry_versions);
