/* Class B. A convention stands or falls by the share of the code that follows it. */
#pragma once

#include "features/evidence/card.h"

/*
 * From an item with the figures, or with a `measure` that yields them from the tracked files:
 * { files: [PATHSPEC], named?: GLOB, matching?: REGEX }.
 */
bool convention_draw(struct snapshot *files, const cJSON *item, cJSON *fields, GString *body,
		     GError **err);

/* From 0 to 1, whether the card says 0.87, 87 or 87%; or NAN. */
double convention_share(const struct card *card);
const char *convention_domain(const struct card *card);

/* Why it cannot be approved; NULL if it can. */
char *convention_shortfall(const struct card *card, const struct evidence_limits *limits);

/* Measures it again, if it says how, and adds the figures to `fields` unless both are the same. */
bool convention_recount(struct repo *repo, const struct card *card, cJSON *fields, GError **err);
