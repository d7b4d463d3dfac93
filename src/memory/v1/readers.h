/* What each kind of v1 file says. Only memory/v1/read.c calls these. */
#pragma once

#include "memory/kind.h"
#include "memory/schema.h"
#include "memory/v1/fields.h"

/* Decisions, cycles, audits and experiments. */
void v1_read_log(const struct outline *outline, const struct kind *kind, cJSON *root);

void v1_read_plan(const struct outline *outline, cJSON *root);
void v1_read_docs(const struct outline *outline, cJSON *root);
void v1_read_vision(const struct outline *outline, cJSON *root);
void v1_read_objective(const struct outline *outline, cJSON *root);
