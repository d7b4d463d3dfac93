#include "features/experiment/verdict.h"

#include "base/terminal.h"
#include "format/json/lines.h"

#define QUOTED_COLUMNS 200

const char *const reason_names[REASONS] = {
	[REASON_IMPROVED] = "strict improvement",
	[REASON_NO_IMPROVEMENT] = "no strict improvement",
	[REASON_RED] = "test red",
	[REASON_FAILED] = "evaluator failed",
	[REASON_UNREADABLE] = "metric unreadable",
};

struct score_text score_spell(double score)
{
	struct score_text spelt = { "" };

	for (const char *const *format = ARGS("%.15g", "%.16g", "%.17g"); *format; format++)
		if (score_parse(g_ascii_formatd(spelt.text, sizeof(spelt.text), *format, score)) ==
		    score)
			break;
	return spelt;
}

void score_add_to_json(cJSON *object, const char *key, double score)
{
	if (isnan(score))
		cJSON_AddNullToObject(object, key);
	else
		cJSON_AddRawToObject(object, key, score_spell(score).text);
}

double score_of_json(const cJSON *object, const char *key)
{
	double number = json_number(json_member(object, key));

	return isfinite(number) ? number : NAN;
}

double score_parse(const char *text)
{
	char *end;
	double number = g_ascii_strtod(text, &end);

	return end > text && !*end && isfinite(number) ? number : NAN;
}

struct verdict verdict_of_row(const cJSON *row, const char *score_key)
{
	return (struct verdict){
		.score = score_of_json(row, score_key),
		.metric = score_of_json(row, "metric"),
		.pass = cJSON_IsTrue(json_member(row, "pass")),
		.metric_state = g_strdup(json_string(row, "metric_state")),
		.name = g_strdup(json_string(row, "name")),
		.direction = g_strdup(json_string(row, "direction")),
		.detail = g_strdup(json_string(row, "detail")),
	};
}

void verdict_add_to_row(cJSON *row, const char *score_key, const struct verdict *verdict)
{
	score_add_to_json(row, score_key, verdict->score);
	score_add_to_json(row, "metric", verdict->metric);
	json_add_text(row, "metric_state", verdict->metric_state);
	cJSON_AddBoolToObject(row, "pass", verdict->pass);
	json_add_optional(row, "detail", verdict->detail);
}

static bool is_absent_or_one_of(const cJSON *json, const char *key, const char *const *values)
{
	const char *value = json_string(json, key);

	return value ? g_strv_contains(values, value) : !json_member(json, key);
}

/* Completes "the evaluator ...". NULL if the verdict is sound. */
static const char *fault_of(const cJSON *json)
{
	if (!cJSON_IsObject(json))
		return "did not end its output with a JSON object on one line";
	if (json_member(json, "schema_version") && score_of_json(json, "schema_version") != 1)
		return "gave a schema_version other than 1";
	if (!is_absent_or_one_of(json, "metric_state", ARGS("present", "absent", "unreadable")))
		return "gave a metric_state other than present, absent or unreadable";
	if (!is_absent_or_one_of(json, "direction", ARGS("minimize", "maximize")))
		return "gave a direction other than minimize or maximize";
	if (json_member_is(json, "metric_state", "unreadable"))
		return NULL;
	if (json_string(json, "error") && *json_string(json, "error"))
		return "reported an error";
	if (!cJSON_IsBool(json_member(json, "pass")))
		return "gave no \"pass\" that is true or false";
	return isnan(score_of_json(json, "score")) ? "gave no \"score\" that is a number" : NULL;
}

struct verdict verdict_obtain(const struct repo *repo, const struct shell_job *evaluator)
{
	g_autofree char *last_line = NULL;
	g_autofree char *failure = shell_run(repo, evaluator, &last_line);
	g_autoptr(cJSON) json = jsonl_parse(slice_of(last_line));
	const char *fault = failure ? failure : fault_of(json);
	struct verdict verdict = NO_VERDICT;

	if (fault) {
		const char *words = json_string(json, "error");
		g_autofree char *quoted =
			terminal_line(slice_of(words ? words : last_line), QUOTED_COLUMNS);
		verdict.detail =
			g_strconcat("the evaluator ", fault, *quoted ? ": " : "", quoted, NULL);
		return verdict;
	}
	verdict = verdict_of_row(json, "score");
	g_clear_pointer(&verdict.detail, g_free);
	if (!verdict.metric_state)
		verdict.metric_state = g_strdup("present");
	/* An unread metric is not a zero. */
	if (!strcmp(verdict.metric_state, "unreadable"))
		verdict.score = verdict.metric = NAN;
	return verdict;
}

void verdict_clear(struct verdict *verdict)
{
	g_free(verdict->metric_state);
	g_free(verdict->name);
	g_free(verdict->direction);
	g_free(verdict->detail);
	*verdict = NO_VERDICT;
}

enum reason verdict_compare(const struct verdict *verdict, double baseline)
{
	if (verdict->detail)
		return REASON_FAILED;
	if (isnan(verdict->score))
		return REASON_UNREADABLE;
	if (!verdict->pass)
		return REASON_RED;
	return verdict->score > baseline ? REASON_IMPROVED : REASON_NO_IMPROVEMENT;
}

bool verdict_serves_as_baseline(const struct verdict *verdict, GError **err)
{
	if (verdict->detail) {
		error_refuse(err, "%s", verdict->detail);
		return error_hint(err, "it must exit with 0 after a line like "
				       "{\"pass\": true, \"score\": 12}");
	}
	if (strcmp(verdict->metric_state, "present"))
		return error_refuse(err, "the evaluator's metric is %s on the unchanged tree",
				    verdict->metric_state);
	return verdict->pass || error_refuse(err, "the evaluator does not pass the unchanged tree");
}
