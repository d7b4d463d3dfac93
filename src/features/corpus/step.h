/* What a tool call means for the start-up benchmark. Nothing private is left in a step. */
#pragma once

#include "features/corpus/store.h"
#include "memory/capability.h"

enum step_kind {
	STEP_STATE_CALL, /* reads the project's state through agentera's commands */
	STEP_RAW_ACCESS, /* reads, searches or lists an artifact's file */
	STEP_PROSE_READ, /* reads a capability's instructions */
	STEP_WORK,       /* anything that shows that the start is over */
};

/* Beside the ids of artifacts: the memory folder as a whole. */
#define LABEL_FOLDER KIND_COUNT
#define LABEL_COUNT (KIND_COUNT + 1)

struct startup_step {
	enum step_kind kind;
	const char *name; /* of the command or the prose; never the session's own text */
	unsigned labels;  /* a bit for each that it covers or touches */
	const struct capability *capability; /* that a state call asked for */
	guint64 call;                        /* the hash of the call's id */
	bool answered, failed;
	size_t result_size;
};

/* Appends the steps of a call: none for a harmless one, several for a shell's command list. */
void steps_add(GArray *steps, const struct event *call);

/* "PLAN.md", wherever the plan is kept. */
const char *label_name(unsigned label);
