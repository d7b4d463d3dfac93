/* A learning: one rule that an agent found out, in a Markdown file with a header and a hash. */
#pragma once

#include "base/finding.h"
#include "format/markdown/frontmatter.h"
#include "git/snapshot.h"

#define LEARNINGS_FOLDER ".hatch3r/learnings"
#define LEARNINGS_ARCHIVE LEARNINGS_FOLDER "/archive"
#define LEARNINGS_INDEX LEARNINGS_FOLDER "/INDEX.md"
#define LEARNINGS_USAGE LEARNINGS_FOLDER "/.usage.jsonl"
#define LEARNING_SIZE_LIMIT 65536

/* In the header of a learning or a convention that a person should look at; it says why. */
#define REVIEW_KEY "needs_review"

enum confidence { CONFIDENCE_LOW, CONFIDENCE_MEDIUM, CONFIDENCE_HIGH, CONFIDENCES };
extern const char *const confidence_names[CONFIDENCES + 1];

enum integrity { INTEGRITY_OK, INTEGRITY_MISSING, INTEGRITY_WRONG };
extern const char *const integrity_names[];

typedef struct learning {
	char *path;
	char *id;                      /* the header's, else the file's name */
	struct frontmatter *file;      /* NULL if it cannot be read */
	GError *broken;                /* and why not */
	const struct yml_node *header; /* may be NULL */
	char *topic, *applies_to;      /* each on one line; empty if the header has none */
	enum confidence stated;        /* low if the header has none */
	long created;                  /* see base/day.h */

	/* These cost more than the rest, and are set by learning_admit(). */
	bool checked;
	char *unfit; /* why no agent may read it; NULL if one may */
	enum integrity integrity;
	enum confidence confidence; /* low unless the hash holds */
} Learning;

bool learning_is_path(const char *path);

/* Never fails: see `broken`. */
struct learning *learning_parse(const char *path, GBytes *text);
void learning_free(struct learning *learning);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Learning, learning_free)

/* Those that are not archived, by path. */
GPtrArray *learnings_load(struct snapshot *files, GError **err);
/* By its id or the name of its file. Refuses a name that none has. */
struct learning *learnings_find(const GPtrArray *learnings, const char *name, GError **err);

/* Runs the gate and checks the hash, once. Returns whether an agent may read it. */
bool learning_admit(struct learning *learning);

/* For g_ptr_array_sort() after learning_admit(): the most confident first, then the newest. */
int learnings_by_rank(const void *a, const void *b);

/* Whether its header says `deprecated: true`, or that it `expires` on a day that is past. */
bool learning_has_lapsed(const struct learning *learning);

/* Maps each of `learnings` that another supersedes to that other. No chain is a circle. */
GHashTable *learnings_superseded(const GPtrArray *learnings);

/* The value of `integrity` for a body. */
char *learning_hash(struct slice body);
