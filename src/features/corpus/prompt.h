/* What a user typed, and what kind of signal it gives. */
#pragma once

#include "base/slice.h"

/* Adds one block of a user's message to `typed`, less all that the runtime put into it. */
void prompt_add_typed(GString *typed, const char *block);

/* "correction", "decision" or "question", by English wording; NULL if it is none of them. */
const char *prompt_signal(const char *typed);
