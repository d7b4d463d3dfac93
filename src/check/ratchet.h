/* What came before the files that are being judged. */
#pragma once

#include "check/file.h"
#include "memory/pairing.h"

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
	char *path;          /* there; it may have moved since */
	GBytes *text;        /* NULL if it had no such file */
	GError *broken;      /* why `text` does not parse */
	struct log *log;     /* of `text`, or of the last version that parsed; may be empty */
	struct log *base;    /* NULL until version_base() */
	bool migrated;       /* `text` is what its Markdown stands for */
	GPtrArray *pairings; /* from `log`, as they were asked for */
};

/* One version for each origin, in order. */
GPtrArray *past_load(const GPtrArray *origins, const struct checked_file *now, GError **err);

/* From the version's log to `other`, which must not be freed before the last question. */
const struct pairing *version_pairing(struct version *version, const struct log *other);

/* What `other` has for one of the version's entries, or NULL. */
static inline const struct entry *version_shares(struct version *version, const struct log *other,
						 const struct entry *entry)
{
	return pairing_successor(version_pairing(version, other), entry);
}

/* The file before the change that `version` brings to `first`; NULL if there was none. */
const struct log *version_base(struct version *version, const struct version *first);
/* NULL if the commit has no such file, or none that parses. */
struct log *log_at(struct repo *repo, const char *commit, const struct kind *kind,
		   const char *path);

/* Whether no version has the entry. */
bool past_lacks(const GPtrArray *past, const struct entry *entry);

/* The spans of `text`, in whole lines, that no version has. */
GArray *past_fresh_spans(const GPtrArray *past, struct slice text);

/* The rules that compare with the past. Their findings are new by their nature. */
bool check_history(struct checked_file *file, const GPtrArray *past, const char *footing,
		   GError **err);
bool check_moves(struct checked_file *file, const GPtrArray *past, struct version *holder,
		 GError **err);
/* `past` may be empty. `footing` is NULL, or as for trunk_text_rewind(). */
bool check_growth(struct checked_file *file, const GPtrArray *past, const char *footing,
		  GError **err);

/* Removes the findings of `now` that some version had too. */
void past_excuse(const GPtrArray *past, struct checked_file *now);
/* Marks with LEVEL_OFF each of `findings` that has a match in `old`. `pairing` may be NULL. */
void findings_excuse(GPtrArray *findings, const GPtrArray *old, const struct pairing *pairing);
