/* What running a roadmap's open steps would take: the facts for its execution contract. */
#pragma once

#include "features/roadmap/roadmap.h"

enum need { NEED_COMMIT, NEED_DELIVERY, NEED_ARTIFACT, NEED_ANSWER, NEEDS };

struct need_kind {
	const char *key;   /* in JSON */
	const char *title; /* for people */
};

extern const struct need_kind need_kinds[NEEDS];

/* As git-agentera-roadmap(1) gives it for `scan`. Refuses a mode that it does not know. */
cJSON *contract_derive(const struct roadmap *roadmap, GError **err);
