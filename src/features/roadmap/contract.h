/* What running a roadmap's open steps would take: the facts for its execution contract. */
#pragma once

#include "features/roadmap/roadmap.h"

enum need { NEED_COMMIT, NEED_DELIVERY, NEED_ARTIFACT, NEED_ANSWER, NEEDS };

struct need_kind {
	const char *key;   /* in JSON */
	const char *title; /* for people */
};

extern const struct need_kind need_kinds[NEEDS];

typedef struct contract {
	const char *mode; /* "autonomous", "phase-checkpoints" or "interactive" */
	bool applies;     /* an interactive run has no contract */
	char *branch;
	GArray *steps[NEEDS]; /* of struct step, each cut down to its own text and notes */
	GPtrArray *grants;    /* what accepting it would allow */
} Contract;

/* Borrows `roadmap`. Refuses a mode that it does not know. */
struct contract *contract_derive(const struct roadmap *roadmap, GError **err);
void contract_free(struct contract *contract);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contract, contract_free)

cJSON *contract_to_json(const struct contract *contract, const struct roadmap *roadmap);
