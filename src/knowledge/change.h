/* What a pass over the learnings or the cards did, or leaves to a person. */
#pragma once

#include "base/json.h"

/* Adds { id, action, reason } to the array `changes`. */
void change_add(cJSON *changes, const char *id, const char *action, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/* A line for each; `nothing` if there are none. */
char *changes_format(const cJSON *changes, const char *nothing);
