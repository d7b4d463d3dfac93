/* What a pass over the learnings or the cards did, or leaves to a person. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* Adds { id, action, reason } to the array `remarks`. */
void remark_add(cJSON *remarks, const char *id, const char *action, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/* A line for each. */
void remarks_write(const cJSON *remarks, GString *out);
