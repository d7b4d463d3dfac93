/*
 * Inside history/recall.h: one version of a log, as far as the walk must know it. Each answer
 * follows from one or two blobs alone and is cached, so a version is parsed only when it is new.
 */
#pragma once

#include "history/recall.h"

/* Counted, and freed as soon as the versions before it have been paired with it. */
struct version {
	struct repo *repo;
	const struct kind *kind;
	struct object_id blob; /* for the present one, a hash of its entries */
	bool is_v1;
	struct log *log; /* once it has had to be parsed */
	size_t count;
	long highest;
	struct wording **wordings; /* by index in `log` */
};

/* `*version` is NULL if the blob does not parse, or if `blob` is empty. */
bool version_read(struct repo *repo, const struct kind *kind, const char *path,
		  const struct object_id *blob, struct version **version, GError **err);
struct version *version_of_present(struct repo *repo, const struct log *log);
void version_release(void *version);
/* Has git make ready those that will have to be parsed. A partial clone fetches them together. */
void versions_prefetch(struct repo *repo, const struct kind *kind, const char *path,
		       const GPtrArray *revisions);

/* Of its content and its number. */
guint64 wording_print(const struct entry *entry);

/* What became of some entries that stand together. */
struct link {
	guint32 count;
	gint32 next;   /* the index of the first one's successor; -1 if it has none */
	guint64 print; /* 0 if they are unchanged; else the count is 1 */
};

/* Lends an array of struct link, unaligned, that covers the entries of `version` in order. */
bool version_links(struct version *version, struct version *child, struct slice *links,
		   GError **err);
struct wording *version_wording(struct version *version, size_t index, GError **err);
