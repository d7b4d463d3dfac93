/* What evidence must hold and may not: the rules for cards and for the intake. */
#pragma once

#include "check/check.h"
#include "features/evidence/card.h"

extern const struct checker evidence_checker;

/* Refuses one that has an error of that kind. */
bool card_accept(const struct card *card, GError **err);

/*
 * Refuses fields in which the scanner finds anything, or that hold the work tree's own path or a
 * name from agentera.evidence.deny. It never rewrites or repeats what it found.
 */
bool redactor_admit(struct repo *repo, const cJSON *fields, GError **err);
