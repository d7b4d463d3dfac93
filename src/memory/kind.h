/* The one table of artifacts. Check, compact, merge, add and show all read it. */
#pragma once

#include "base/slice.h"

#define MEMORY_FOLDER ".agentera"

enum kind_id {
	KIND_DECISIONS,
	KIND_PROGRESS,
	KIND_HEALTH,
	KIND_EXPERIMENTS,
	KIND_PLAN,
	KIND_TODO,
	KIND_CHANGELOG,
	KIND_VISION,
	KIND_DOCS,
	KIND_OBJECTIVE,
	KIND_DESIGN,
	KIND_ARCHIVE,
	KIND_ENTITY,
	KIND_ROADMAP,
	KIND_COUNT,
};

enum kind_format {
	FORMAT_YAML,
	FORMAT_ITEMS,  /* Markdown whose list items are entries */
	FORMAT_PROSE,  /* Markdown that merges by lines */
	FORMAT_FOLDER, /* a file for each entry; see memory/record-kind.h */
};

/* Where a mention such as "Task 3" means one of its entries. */
enum reach { REACH_PROJECT, REACH_FOLDER, REACH_FILE };

struct kind {
	enum kind_id id; /* KIND_COUNT for one that a project declares */
	enum kind_format format;
	const char *name;         /* "decisions": in settings and on the command line */
	const char *mapping_name; /* "DECISIONS.md": in the mapping of docs.yaml */
	const char *path;         /* the default; NULL if a project can have many */
	const char *const *globs; /* of those many, in the syntax of .gitattributes */
	const struct schema *schema;
	bool foreign; /* another tool's file: its numbers are not mentions of ours */

	/* The rest is for those with numbered entries. */
	const char *label;        /* "Decision", as in "Decision 12" */
	const char *abbreviation; /* "D", as in "D12" */
	bool label_is_word; /* in lower case it may mean something else: "a cycle 2 ms long" */
	enum reach reach;
	const char *list_key;
	const char *const *title_keys; /* the first that has text says what an entry is about */
	const char *date_key;
	bool date_has_time;
	const char *links_key;     /* a list of bare numbers of other entries */
	const char *exclusive_key; /* a list of which one item is chosen */
	long first_number;
	bool newest_first;
	bool compacts;
	bool archive_abbreviates;     /* "EXP-3: text", not "Experiment 3 (date): text" */
	const char *const *kept_keys; /* what an archive item keeps beside its summary */

	/* Of records alone, and the test for them. The first folder is `path`, and stands for their
	 * log. */
	const char *const *folders, *const *words;
};

extern const struct kind kinds[KIND_COUNT];

#define ARCHIVE_KEY "archive"

static inline bool kind_is_numbered(const struct kind *kind)
{
	return kind->label || kind->abbreviation;
}

/* By name, mapping name, list key or label, in any letter case. NULL if there is none. */
const struct kind *kind_named(const char *name);

/* "Decision 12", "ISS-4". */
char *kind_cite(const struct kind *kind, long number);
/* Whether `word` is its label or abbreviation, in any letter case. */
bool kind_is_cited_as(const struct kind *kind, struct slice word);

/* Where an objective's folder has the file of that kind, given the path of another in it. */
char *path_beside(const char *path, const struct kind *kind);
/* The objective that a file of experiments or an objective.yaml belongs to: its folder's name. */
char *objective_of_path(const char *path);
