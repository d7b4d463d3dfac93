/* The figures of a start-up report, and what follows from them. */
#pragma once

#include "features/corpus/sequence.h"

#define TOKEN_ESTIMATOR "approx_bytes_div_4_v1"

/* Reads the stores into `tracker`, and adds how much of each could be read. False if one was
 * locked. */
bool metrics_add_coverage(cJSON *report, const GPtrArray *stores, struct tracker *tracker);
void metrics_add_counts(cJSON *report, const struct sequence_tally *tally);
/* Call it after the other two. */
void metrics_add_recommendation(cJSON *report, const struct sequence_tally *tally);
/* The sessions with the most redundant reads, under keyed hashes. */
void metrics_add_sessions(cJSON *report, const struct sequence_tally *tally, const char *salt);
