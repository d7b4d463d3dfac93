/*
 * What an evaluator says in the last line of its output, and what follows from it:
 *
 *	{"pass": true, "score": -1420, "metric": 1420, "direction": "minimize"}
 *
 * A higher score is always better.
 */
#pragma once

#include <math.h>

#include "base/json.h"
#include "features/experiment/shell.h"

enum reason {
	REASON_UNDECIDED,
	REASON_IMPROVED, /* the only one to keep a change for */
	REASON_NO_IMPROVEMENT,
	REASON_RED,
	REASON_FAILED,
	REASON_UNREADABLE,
	REASONS,
};

extern const char *const reason_names[REASONS];

typedef struct verdict {
	double score, metric; /* NAN where there is none */
	bool pass;
	char *metric_state, *name, *direction; /* NULL where it gave none */
	char *detail;                          /* why there is no verdict, if there is none */
} Verdict;

#define NO_VERDICT ((struct verdict){ .score = NAN, .metric = NAN })

/* Runs the evaluator. One that fails is a result, not an error. */
struct verdict verdict_obtain(const struct repo *repo, const struct shell_job *evaluator);
void verdict_clear(struct verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)

enum reason verdict_compare(const struct verdict *verdict, double baseline);
/* Refuses one that no change could be compared with. */
bool verdict_serves_as_baseline(const struct verdict *verdict, GError **err);

/* As members of a row of the register, which names its score `score_key`. */
struct verdict verdict_of_row(const cJSON *row, const char *score_key);
void verdict_add_to_row(cJSON *row, const char *score_key, const struct verdict *verdict);

/* The fewest digits that read back as the same number. */
struct score_text {
	char text[G_ASCII_DTOSTR_BUF_SIZE];
};
struct score_text score_spell(double score);
/* cJSON drops a last digit, by which a score could then beat itself. NAN is null. */
void score_add_to_json(cJSON *object, const char *key, double score);
/* NAN unless it is a finite number. */
double score_of_json(const cJSON *object, const char *key);
/* The same for text that holds nothing else. */
double score_parse(const char *text);
