/*
 * Whether what looks like a mention is one. "Decision 4" and "ISS-4" are unmistakable. "D4",
 * "cycle 4" and "Task 4" are also ordinary words and names: they count in the prose of an artifact,
 * if the place cites ("see D4") or the project cites other entries so. Nothing counts in a URL, an
 * identifier, a formula or a code fence.
 */
#pragma once

#include "memory/mention.h"
#include "memory/project.h"

enum certainty {
	NO_MENTION,
	MAY_BE_MENTION,
	IS_MENTION,
	IS_NAMED, /* with a record's file name, which leaves no doubt which one is meant */
};

typedef struct passage {
	struct slice text;
	const struct kind *kind; /* of the artifact that it is in; or NULL */
	const char *path;        /* may be NULL */
	bool is_message;         /* of a commit, which is read as an artifact is */
	struct project *project; /* if NULL, the text alone shows how entries are cited */
	/* The rest starts as zero. */
	GArray *fences;
	GHashTable *cited;
} Passage;

void passage_release(struct passage *passage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Passage, passage_release)

/* Whether it is one of the entry that has `number` in the passage's project. */
enum certainty mention_certainty(struct passage *passage, const struct mention *mention,
				 long number);
