/* The card that an item of the intake would become. */
#pragma once

#include "features/evidence/card.h"

/* At a path that no card has. `record` has a `body`. Nothing is put into `files`. */
struct card *card_draw(struct snapshot *files, const cJSON *record, GError **err);
