/* What came before the files that are being checked. */
#pragma once

#include "check/file.h"
#include "memory/pairing.h"

enum origin_kind {
	ORIGIN_PARENT,
	ORIGIN_SIDE,    /* brought in without becoming a parent: a squash, a pick or a revert */
	ORIGIN_INTERIM, /* see check_add_interim() */
};

/* One of the states that they came from. The first is always a parent. */
struct origin {
	enum origin_kind kind;
	struct snapshot *files;
	struct project *project; /* NULL until origin_project(), which may start a process */
	const char *commit;      /* NULL for an interim state, and for the parent of a root */
	char *base; /* what it is a change from; NULL for its merge base with the first parent */
};

GPtrArray *origins_new(void);
struct origin *origins_add(GPtrArray *origins, enum origin_kind kind, struct repo *repo,
			   const char *commit);
struct project *origin_project(struct origin *origin, GError **err);

/* What one origin had of the file. */
struct version {
	struct origin *origin;
	char *path;          /* there; it may have moved since */
	GBytes *text;        /* NULL if it had no such file */
	GError *broken;      /* why `text` does not parse */
	struct log *log;     /* of `text`, or of the last version that parsed; may be empty */
	struct log *base;    /* before the change that it brings; see past_load_bases() */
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

/* What one of the versions had for an entry of the file as it is now, or NULL. */
static inline const struct entry *version_had(struct version *version, const struct entry *now)
{
	return pairing_predecessor(version_pairing(version, now->log), now);
}

/* Sets the `base` of each but the first. */
bool past_load_bases(const GPtrArray *past, GError **err);

/* Whether no version has the entry. */
bool past_lacks(const GPtrArray *past, const struct entry *entry);

/* The spans of `text`, in whole lines, that no version has. */
GArray *past_fresh_spans(const GPtrArray *past, struct slice text);

/* The rules that compare with the past. Their findings are new by their nature. */
bool check_history(struct checked_file *file, const GPtrArray *past, const char *horizon,
		   GError **err);
bool check_moves(struct checked_file *file, const GPtrArray *past, struct version *holder,
		 GError **err);
bool check_growth(struct checked_file *file, const GPtrArray *past, const char *horizon,
		  GError **err);

/* Whether it is that of a feat, a fix or a checkpoint. */
bool subject_has_rules(struct slice subject);
/* Adds findings at their configured levels. `paths` are those that the commit changes. */
bool check_subject(struct check *check, struct slice subject, const GPtrArray *paths,
		   GPtrArray *findings, GError **err);

/* Removes the findings of `now` that some version had too. */
void past_excuse(const GPtrArray *past, struct checked_file *now);
/* Marks with LEVEL_OFF each of `findings` that has a match in `old`. `pairing` may be NULL. */
void findings_excuse(GPtrArray *findings, const GPtrArray *old, const struct pairing *pairing);
