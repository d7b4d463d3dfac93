/* The one table of artifacts. Check, compact, merge, add and show all read it. */
#pragma once

#include "base/slice.h"

#define MEMORY_FOLDER ".agentera"

enum artifact_id {
	ARTIFACT_DECISIONS,
	ARTIFACT_PROGRESS,
	ARTIFACT_HEALTH,
	ARTIFACT_EXPERIMENTS,
	ARTIFACT_PLAN,
	ARTIFACT_TODO,
	ARTIFACT_CHANGELOG,
	ARTIFACT_VISION,
	ARTIFACT_DOCS,
	ARTIFACT_OBJECTIVE,
	ARTIFACT_DESIGN,
	ARTIFACT_ARCHIVE,
	ARTIFACT_ENTITY,
	ARTIFACT_ROADMAP,
	ARTIFACT_COUNT,
};

enum artifact_format {
	FORMAT_YAML,
	FORMAT_ITEMS, /* Markdown whose list items are entries */
	FORMAT_PROSE, /* Markdown that merges by lines */
};

/* Where a mention such as "Task 3" means one of its entries. */
enum reach { REACH_PROJECT, REACH_FOLDER, REACH_FILE };

struct artifact {
	enum artifact_id id;
	enum artifact_format format;
	const char *name;         /* "decisions": in settings and on the command line */
	const char *mapping_name; /* "DECISIONS.md": in the mapping of docs.yaml */
	const char *path;         /* the default; NULL if a project can have many */
	const char *const *globs; /* of those many, in the syntax of .gitattributes */
	const struct schema *schema;
	bool foreign; /* another tool's file: its numbers are not mentions of ours */

	/* The rest is for those with numbered entries. */
	const char *label;        /* "Decision", as in "Decision 12" */
	const char *abbreviation; /* "D", as in "D12" */
	enum reach reach;
	const char *list_key;
	const char *const *title_keys; /* the first that has text says what an entry is about */
	const char *date_key;
	const char *links_key;     /* a list of bare numbers of other entries */
	const char *exclusive_key; /* a list of which one item is chosen */
	long first_number;
	bool newest_first;
	bool compacts;
	bool archive_abbreviates;     /* "EXP-3: text", not "Experiment 3 (date): text" */
	const char *const *kept_keys; /* what an archive item keeps beside its summary */
};

extern const struct artifact artifacts[ARTIFACT_COUNT];

#define ARCHIVE_KEY "archive"

static inline bool artifact_is_numbered(const struct artifact *artifact)
{
	return artifact->label || artifact->abbreviation;
}

/* By name, mapping name, list key or label, in any letter case. NULL if there is none. */
const struct artifact *artifact_named(const char *name);

/* "Decision 12", "ISS-4". */
char *artifact_cite(const struct artifact *artifact, long number);
/* Whether `word` is its label or abbreviation, in any letter case. */
bool artifact_is_cited_as(const struct artifact *artifact, struct slice word);

/* The objective that a file of experiments or an objective.yaml belongs to: its folder's name. */
char *artifact_objective(const char *path);
