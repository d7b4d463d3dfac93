/* What came before the files that are being judged. */
#pragma once

#include "memory/identity.h"
#include "memory/rules/review.h"

enum origin_kind { ORIGIN_PARENT, ORIGIN_SIDE, ORIGIN_DRAFT };

/* One of the states that they came from; see check_add_parent() and its neighbours. */
struct origin {
	enum origin_kind kind;
	char *commit; /* NULL for a draft, whose files are borrowed */
	char *base;   /* NULL until it is known; empty if there is none */
	struct shelf shelf;
};

struct origin *origin_new(enum origin_kind kind, struct snapshot *files, const char *commit);
void origin_free(struct origin *origin);

/* What one origin had of the file. */
struct version {
	struct origin *origin;
	char *path;              /* there; it may have moved since */
	GBytes *text;            /* NULL if it had no such file */
	GError *broken;          /* why `text` does not parse */
	struct log *log;         /* of `text`, or of the last version that parsed; may be empty */
	struct pairing *pairing; /* NULL until version_pairing() */
};

/* One version for each origin, in order. */
GPtrArray *past_load(const GPtrArray *origins, const struct review *now, GError **err);

/* From the version to `now`. */
const struct pairing *version_pairing(struct version *version, const struct log *now);
/* Whether no version has the entry. */
bool past_lacks(const GPtrArray *past, const struct entry *entry);

/* The spans of `text`, in whole lines, that no version has. */
GArray *past_fresh_spans(const GPtrArray *past, struct slice text);

/* Removes the findings of `now` that some version had too. */
void past_excuse(const GPtrArray *past, struct review *now);
/* Marks with LEVEL_OFF each of `findings` that has a match in `old`. `pairing` may be NULL. */
void findings_excuse(GPtrArray *findings, const GPtrArray *old, const struct pairing *pairing);
bool finding_is_excused(const struct finding *finding, void *unused);
