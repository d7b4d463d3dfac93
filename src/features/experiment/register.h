/*
 * The whole state of a run, as JSON Lines in the git dir, where no commit can reach it. Row 0
 * declares the run; each other row is a try. Only the last row is ever rewritten.
 */
#pragma once

#include "features/experiment/verdict.h"

#define REGISTER_FOLDER "agentera/experiments"

/* What row 0 fixes before the first change. */
struct terms {
	char *command, *folder; /* of the evaluator */
	unsigned seconds;
	unsigned max_tries;
	unsigned max_reverts; /* in a row; 0 for any number */
	double target;        /* NAN for none */
	GPtrArray *guarded;   /* paths that no try may change */
};

struct row {
	unsigned number;
	char *line; /* as it was read or last saved */
	char *label, *hypothesis;
	char *parent; /* HEAD before the try */
	char *head;   /* the commit that is measured, abbreviated; NULL while there is none */
	long entry;   /* its number among the objective's experiments */
	double baseline;
	struct verdict verdict;
	enum reason reason; /* set once it is measured */
	bool pending;       /* until the branch shows the outcome */
};

typedef struct register_ {
	char *name, *path;
	char *objective; /* the id of its entity; NULL for a folder */
	struct terms terms;
	GPtrArray *rows; /* empty if there is no such register */
} Register;

enum ending { NOT_ENDED, ENDED_AT_TARGET, ENDED_BY_REVERTS, ENDED_AT_BOUND };

/* The names of all registers, the one that was written last first. */
GPtrArray *register_names(const struct repo *repo);

struct register_ *register_read(const struct repo *repo, const char *name, GError **err);
void register_free(struct register_ *reg);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Register, register_free)

/* Refuses one that is empty. */
bool register_exists(const struct register_ *reg, GError **err);

/* Empties it for a new run. The file of one that is over moves aside, as NAME.1.jsonl. */
bool register_start(struct register_ *reg, const struct terms *terms, GError **err);
/* Lends a new last row, which register_save() writes. */
struct row *register_add(struct register_ *reg);
bool register_save(struct register_ *reg, GError **err);
/* Takes back a pending row whose try never began. */
bool register_withdraw(struct register_ *reg, GError **err);

struct row *register_last(const struct register_ *reg);
/* The latest that was kept before row `number`, else row 0. */
const struct row *register_best_before(const struct register_ *reg, unsigned number);
const struct row *register_best(const struct register_ *reg);
/* It looks at rows that are decided, pending or not. */
enum ending register_ending(const struct register_ *reg);
/* Whether a run has been started that has tries left, or one pending. */
bool register_is_open(const struct register_ *reg);
/* The ending in words; NULL if it has not ended. */
char *register_describe_ending(const struct register_ *reg);
/* "score >= 10", "consecutive_reverts >= 3", or NULL. */
char *terms_exit_signal(const struct terms *terms);

/* "pending", "keep" or "revert". */
const char *row_decision(const struct row *row);
/* ", 14 against 12"; empty if it has no score. */
char *row_compare_scores(const struct row *row);
cJSON *row_to_json(const struct register_ *reg, const struct row *row);
