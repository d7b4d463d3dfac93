/* A start-up report as Markdown. It holds only our own labels, so nothing needs escaping. */
#include "features/corpus/startup.h"

static double number(const cJSON *object, const char *key)
{
	return cJSON_IsNumber(json_member(object, key)) ? json_member(object, key)->valuedouble : 0;
}

static void add_list(GString *page, const cJSON *report, const char *key, const char *title)
{
	const cJSON *list = json_member(report, key);

	for_each_json(item, list) {
		if (item == list->child)
			g_string_append_printf(page, "- %s: ", title);
		if (cJSON_IsString(item))
			g_string_append(page, item->valuestring);
		else
			g_string_append_printf(page, "%s %.0f", item->string, item->valuedouble);
		g_string_append(page, item->next ? ", " : "\n");
	}
}

static void add_summary(GString *page, const cJSON *report)
{
	const char *saved = "estimated_tokens_saved_vs_previous";

	g_string_append_printf(
		page, "- Records after %s: %.0f\n- State-gathering sequences: %.0f\n",
		json_string(report, "benchmark_window_started_after"),
		number(report, "total_records"), number(report, "total_state_sequences"));
	if (number(report, "total_state_sequences"))
		g_string_append_printf(
			page,
			"- Followed by a raw read: %.0f (%.0f%%), about %.0f tokens\n"
			"- Followed by a redundant one: %.0f (%.0f%%), about %.0f tokens\n",
			number(report, "state_sequences_with_raw_after_cli"),
			100 * number(report, "raw_after_cli_sequence_rate"),
			number(report, "estimated_raw_after_cli_tokens"),
			number(report, "state_sequences_with_redundant_raw_access"),
			100 * number(report, "redundant_raw_sequence_rate"),
			number(report, "estimated_redundant_raw_tokens"));
	if (cJSON_IsNumber(json_member(report, saved)))
		g_string_append_printf(page,
				       "- Redundant tokens fewer than in the run before: %.0f\n",
				       number(report, saved));
	add_list(page, report, "cli_state_command_counts", "Commands");
	add_list(page, report, "per_capability_state_counts", "Capabilities");
	add_list(page, report, "capability_prose_read_counts", "Prose read");
	add_list(page, report, "redundant_sequences_by_session", "Sessions with redundant reads");
	add_list(page, report, "degradation_reason_counts", "Degradation");
	add_list(page, report, "confidence_caveats", "Caveats");
}

#define KIND_ROW(kind) "| %-18s | %9" kind " | %9" kind " | %16" kind " |\n"

/* The most redundant first: those are the reads to remove. */
static void add_artifacts(GString *page, const cJSON *report)
{
	const cJSON *redundant = json_member(report, "redundant_raw_artifact_access_counts");
	g_autoptr(cJSON) left =
		cJSON_Duplicate(json_member(report, "raw_artifact_access_after_cli_counts"), true);

	if (left->child)
		g_string_append_printf(page, "\n" KIND_ROW("s") KIND_ROW("s"), "Artifact",
				       "Raw reads", "Redundant", "Redundant tokens", "---",
				       "---:", "---:", "---:");
	while (left->child) {
		const cJSON *most = left->child;
		for_each_json(item, left)
			if (number(redundant, item->string) > number(redundant, most->string))
				most = item;
		g_string_append_printf(
			page, KIND_ROW(".0f"), most->string, most->valuedouble,
			number(redundant, most->string),
			number(json_member(report, "estimated_redundant_raw_tokens_by_artifact"),
			       most->string));
		cJSON_DeleteItemFromObjectCaseSensitive(left, most->string);
	}
}

#define RUNTIME_ROW(kind) "| %-14s | %-8s | %-19s | %6" kind " | %8" kind " | %6" kind " |\n"

static void add_runtimes(GString *page, const cJSON *report)
{
	g_string_append_printf(page, "\n" RUNTIME_ROW("s") RUNTIME_ROW("s"), "Runtime", "Status",
			       "Reason", "Files", "Records", "Errors", "---", "---", "---",
			       "---:", "---:", "---:");
	for_each_json(row, json_member(report, "runtime_coverage"))
		g_string_append_printf(page, RUNTIME_ROW(".0f"), json_string(row, "runtime"),
				       json_string(row, "status"), json_string(row, "reason"),
				       number(row, "candidate_count"), number(row, "record_count"),
				       number(row, "error_count"));
}

char *startup_to_markdown(const cJSON *report)
{
	GString *page = g_string_new("# State access at start-up\n\n");
	const cJSON *advice = json_member(report, "startup_recommendation");

	add_summary(page, report);
	add_artifacts(page, report);
	add_runtimes(page, report);
	g_string_append_printf(page, "\nRecommendation: `%s`. %s\n", json_string(advice, "action"),
			       json_string(advice, "rationale"));
	return g_string_free(page, FALSE);
}
