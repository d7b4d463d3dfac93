/*
 * Finds state-gathering sequences and counts what happens in them. One starts with the first
 * state call that succeeds after a user's turn, and ends with the first work or the next turn.
 */
#pragma once

#include "features/corpus/step.h"

struct access_tally {
	size_t sequences; /* that had any */
	size_t counts[LABEL_COUNT], bytes[LABEL_COUNT];
};

struct sequence_tally {
	size_t records, sequences;            /* that were measured */
	size_t heard, before_window, undated; /* all records, and two reasons to pass one over */
	size_t unsized; /* raw accesses whose result the store does not hold */
	gint64 newest;  /* of the records */
	struct access_tally raw, redundant;
	/* These map names to counts. */
	GTree *commands, *prose, *capabilities;
	GTree *redundant_capabilities, *redundant_sessions;
};

typedef struct tracker Tracker;

/* Measures the records after `window` in the folders below `roots`; with no roots, in all. */
struct tracker *tracker_new(gint64 window, char *const *roots);
void tracker_free(struct tracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tracker, tracker_free)

/* A listener, whose data is the tracker. */
void tracker_hear(const struct event *event, void *data);
/* Ends the open sequences, and lends the counts so far. */
const struct sequence_tally *tracker_tally(struct tracker *tracker);
