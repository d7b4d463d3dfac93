/* Roadmaps: Markdown files under agents/roadmaps whose phases are lists of checkboxes. */
#pragma once

#include "features/roadmap/blocker.h"
#include "git/snapshot.h"

#define ROADMAP_FOLDER "agents/roadmaps"

struct tally {
	unsigned done, open, deferred, cancelled; /* [x], [ ], [~], [-] */
};

struct step {
	unsigned line;
	struct slice text; /* from after its box to the next box or phase */
};

struct phase {
	struct slice id, name; /* the name may be empty */
	unsigned line;
	struct tally tally;
};

typedef struct roadmap {
	char *path, *title;
	bool draft;
	GBytes *plain;
	GPtrArray *phases;     /* of struct phase */
	GPtrArray *open_steps; /* of struct step */
	struct tally tally;
	unsigned uncounted; /* boxes above the first phase */
	struct blockers blockers;
} Roadmap;

/* Refuses only what is not UTF-8, or is too large. */
struct roadmap *roadmap_parse(const char *path, GBytes *saved, GError **err);
void roadmap_free(struct roadmap *roadmap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roadmap, roadmap_free)

/* Its file name, without ".md". */
char *roadmap_stem(const char *path);

/* False for other files, templates, notes, and what has been archived or put off. */
bool roadmap_path_is_active(const char *path);

typedef struct roadmaps {
	GPtrArray *active;     /* of struct roadmap, by path: no drafts, and none without a phase */
	GPtrArray *phaseless;  /* the paths of those that have boxes, but no phase */
	GPtrArray *unreadable; /* a message for each file that could not be read */
	struct tally tally;    /* of the active ones */
} Roadmaps;

/* In a work tree that has no roadmaps, this costs one failed opendir(). */
struct roadmaps *roadmaps_load(struct snapshot *snapshot, GError **err);
void roadmaps_free(struct roadmaps *roadmaps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roadmaps, roadmaps_free)
