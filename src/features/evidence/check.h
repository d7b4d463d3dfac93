/* The rules for cards, and for an intake file that is about to be committed. */
#pragma once

#include "check/check.h"
#include "features/evidence/card.h"

extern const struct checker evidence_checker;

/* Refuses one that has an error of that kind. */
bool card_accept(const struct card *card, GError **err);
