/* A fault that a rule has found, and the ways to write it down. */
#pragma once

#include "base/error.h"
#include "base/json.h"

enum level { LEVEL_OFF, LEVEL_WARNING, LEVEL_ERROR };

struct rule {
	const char *id;      /* "number-repeated", as in agentera.rule.ID */
	enum level level;    /* unless it is configured */
	const char *summary; /* for `check --rules`: what must hold */
	const char *hint;    /* what to do, where the finding has nothing better */
};

typedef struct finding {
	const struct rule *rule;
	enum level level;
	char *path;
	struct position where;
	char *message;
	char *hint;   /* NULL for the rule's */
	char *commit; /* that brought it in, when a range was checked */

	/*
	 * A fault is old if an earlier version has one with the same rule, topic and subject. The
	 * topic starts as a hash of the message without its digits, which move when lines do.
	 */
	guint64 topic;
	const void *subject; /* the entry that it is about, if any; only good during the check */
} Finding;

/* An array that owns its findings. */
GPtrArray *findings_new(void);

/* Lends the new finding. A `where` of { 0 } stands for the whole file. */
struct finding *findings_add(GPtrArray *findings, const struct rule *rule, const char *path,
			     struct position where, const char *format, ...) G_GNUC_PRINTF(5, 6);
void finding_hint(struct finding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Keeps the order of the rest. */
void findings_remove_if(GPtrArray *findings, bool (*goes)(const struct finding *, void *data),
			void *data);
/* Removes those at LEVEL_OFF. */
void findings_prune(GPtrArray *findings);
size_t findings_count(const GPtrArray *findings, enum level level);
/* By path and place. */
void findings_sort(GPtrArray *findings);

/* "off", "warning" or "error". */
const char *level_name(enum level level);

/* "path:line:column: error: what is wrong [id]", on one line and without a newline. */
char *finding_format(const struct finding *finding);
const char *finding_advice(const struct finding *finding);
/* Whole lines for those of `least` or above. A hint follows the last of a run that shares it. */
char *findings_format(const GPtrArray *findings, enum level least);
/* An array of { path, line, column, level, rule, message, hint, commit? }. */
cJSON *findings_to_json(const GPtrArray *findings);

/* If any is an error, sets `err` to a refusal that lists the errors below `headline`. */
bool findings_allow(const GPtrArray *findings, const char *headline, GError **err);
