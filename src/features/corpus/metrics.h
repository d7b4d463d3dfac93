/* The figures of a start-up report, and what follows from them. */
#pragma once

#include "features/corpus/sequence.h"
#include "features/corpus/store.h"

#define TOKEN_ESTIMATOR "approx_bytes_div_4_v1"

/* What one store gave. */
struct yield {
	const struct store *store;
	size_t files;
	size_t records, unmeasured;
	struct faults faults;
};

/* `yields` holds struct yield. */
void metrics_add_coverage(cJSON *report, const GArray *yields, const struct sequence_tally *tally);
void metrics_add_counts(cJSON *report, const struct sequence_tally *tally);
/* Call it after the other two. */
void metrics_add_recommendation(cJSON *report, const struct sequence_tally *tally);
/* The sessions with the most redundant reads, under keyed hashes. */
void metrics_add_sessions(cJSON *report, const struct sequence_tally *tally, const char *salt);
