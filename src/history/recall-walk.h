/* Inside history/recall.h: the wordings that were seen, and which of them are one entry. */
#pragma once

#include "history/recall.h"

/* It borrows `entry` until its fields have been asked for. */
struct wording *wording_new(const struct entry *entry, const char *id);
cJSON *wording_copy_fields(const struct wording *wording);
void wording_free(void *wording);
/* The same for all wordings of one entry. It is the present one, if there is one. */
struct wording *wording_root(struct wording *wording);

/* Sets its horizon to a commit whose log is well short of `sought`, if there is one. */
bool history_find_horizon(struct repo *repo, struct history *history, long sought, GError **err);
/*
 * Adds to `wordings` what the commits hold. Its first items stand for the entries of
 * `present`, in their order.
 */
bool history_trace(struct repo *repo, const struct history *history, const struct log *present,
		   GPtrArray *wordings, GError **err);
/* Adds the entities that commits have deleted. */
bool history_trace_deleted(struct repo *repo, const struct kind *kind, GPtrArray *wordings,
			   GError **err);

struct history *history_new(const struct kind *kind, const char *path);
/* Makes its entries of the wordings, which it takes over. `present` may be NULL. */
void history_gather(struct history *history, const struct stored_log *present, GPtrArray *wordings);
