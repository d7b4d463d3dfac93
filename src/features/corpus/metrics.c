#include "features/corpus/metrics.h"

#include <math.h>

#define BYTES_PER_TOKEN 4
#define SESSIONS_NAMED 10
#define PSEUDONYM_DIGITS 16
/* What "repeatedly" and "several" mean in a recommendation. */
#define REPEATED 2

#define for_each_count(node, counter)                                                              \
	for (GTreeNode *node = g_tree_node_first(counter); node; node = g_tree_node_next(node))

static size_t count_at(GTreeNode *node)
{
	return GPOINTER_TO_SIZE(g_tree_node_value(node));
}

/* Adds to the count under `key`. A count of zero is left out. */
static void raise_count(cJSON *object, const char *key, size_t by)
{
	cJSON *known = json_member(object, key);

	if (known)
		cJSON_SetNumberHelper(known, known->valuedouble + (double)by);
	else if (by)
		json_add_count(object, key, by);
}

#define STORE_LOCKED "runtime_store_locked"

struct outcome {
	const char *status, *reason;
	const char *degradation; /* NULL if there is none */
};

/* `any` says whether it has a record, measured or not. */
static struct outcome outcome_of(const struct store *store, const size_t *faults, bool any)
{
	if (!store->paths->len)
		return (struct outcome){ "missing", "store_absent", "runtime_store_missing" };
	if (faults[FAULT_LOCKED])
		return (struct outcome){ "degraded", "store_locked", STORE_LOCKED };
	if (faults[FAULT_UNREADABLE])
		return (struct outcome){ "degraded", "store_unreadable",
					 "runtime_store_unreadable" };
	/* A session that is still being written often ends in a torn line. */
	if (faults[FAULT_SCHEMA] || (faults[FAULT_MALFORMED] && !any))
		return (struct outcome){ "degraded", "schema_divergent",
					 "runtime_schema_divergent" };
	if (!any)
		return (struct outcome){ "sparse", "no_matching_records", "runtime_store_sparse" };
	return (struct outcome){ "ok", "records_extracted", NULL };
}

static cJSON *read_store(const struct store *store, struct listener listener, cJSON *reasons)
{
	const struct sequence_tally before = *tracker_tally(listener.data);
	size_t files = store_read(store, &listener), errors = 0;
	const struct sequence_tally *after = tracker_tally(listener.data);
	const size_t *faults = listener.faults.of_kind;
	struct outcome outcome = outcome_of(store, faults, after->heard > before.heard);
	cJSON *row = JSON_OF({ "runtime", store->name }, { "status", outcome.status },
			     { "reason", outcome.reason });

	for (enum fault_kind kind = 0; kind < FAULT_KINDS; kind++)
		errors += faults[kind];
	json_add_count(row, "candidate_count", files);
	json_add_count(row, "record_count", after->records - before.records);
	json_add_count(row, "error_count", errors);
	if (outcome.degradation)
		raise_count(reasons, outcome.degradation, 1);
	raise_count(reasons, "malformed_record", faults[FAULT_MALFORMED]);
	return row;
}

bool metrics_add_coverage(cJSON *report, const GPtrArray *stores, struct tracker *tracker)
{
	g_autoptr(GHashTable) seen = seen_new();
	g_autoptr(Workspaces) workspaces = workspaces_new();
	const struct listener listener = { tracker_hear, tracker, .wants_tools = true,
					   .workspaces = workspaces, .seen = seen };
	cJSON *coverage = cJSON_AddArrayToObject(report, "runtime_coverage");
	cJSON *reasons = cJSON_AddObjectToObject(report, "degradation_reason_counts");

	for_each_ptr(const struct store, store, stores)
		cJSON_AddItemToArray(coverage, read_store(store, listener, reasons));
	const struct sequence_tally *tally = tracker_tally(tracker);
	raise_count(reasons, "missing_timestamp", tally->undated);
	raise_count(reasons, "no_agentera_state_sequence", tally->records && !tally->sequences);
	return !json_member(reasons, STORE_LOCKED);
}

static void add_counter(cJSON *report, const char *key, GTree *counter)
{
	cJSON *object = cJSON_AddObjectToObject(report, key);

	for_each_count(node, counter)
		json_add_count(object, g_tree_node_key(node), count_at(node));
}

struct access_keys {
	const char *sequences, *rate, *counts, *tokens, *tokens_by_artifact;
};

static void add_access(cJSON *report, const struct access_keys *keys,
		       const struct access_tally *access, size_t sequences)
{
	double rate = sequences ? (double)access->sequences / (double)sequences : 0;
	size_t total = 0;

	json_add_count(report, keys->sequences, access->sequences);
	cJSON_AddNumberToObject(report, keys->rate, round(rate * 1e4) / 1e4);
	cJSON *counts = cJSON_AddObjectToObject(report, keys->counts);
	cJSON *by_artifact = cJSON_AddObjectToObject(report, keys->tokens_by_artifact);
	for (unsigned label = 0; label < LABEL_COUNT; label++) {
		size_t tokens = (access->bytes[label] + BYTES_PER_TOKEN - 1) / BYTES_PER_TOKEN;
		if (!access->counts[label])
			continue;
		json_add_count(counts, label_name(label), access->counts[label]);
		json_add_count(by_artifact, label_name(label), tokens);
		total += tokens;
	}
	json_add_count(report, keys->tokens, total);
}

void metrics_add_counts(cJSON *report, const struct sequence_tally *tally)
{
	static const struct access_keys raw = {
		"state_sequences_with_raw_after_cli",         "raw_after_cli_sequence_rate",
		"raw_artifact_access_after_cli_counts",       "estimated_raw_after_cli_tokens",
		"estimated_raw_after_cli_tokens_by_artifact",
	};
	static const struct access_keys redundant = {
		"state_sequences_with_redundant_raw_access",  "redundant_raw_sequence_rate",
		"redundant_raw_artifact_access_counts",       "estimated_redundant_raw_tokens",
		"estimated_redundant_raw_tokens_by_artifact",
	};

	json_add_count(report, "total_records", tally->records);
	json_add_count(report, "total_state_sequences", tally->sequences);
	add_counter(report, "cli_state_command_counts", tally->commands);
	add_counter(report, "per_capability_state_counts", tally->capabilities);
	add_counter(report, "capability_prose_read_counts", tally->prose);
	cJSON_AddStringToObject(report, "token_estimator_version", TOKEN_ESTIMATOR);
	add_access(report, &raw, &tally->raw, tally->sequences);
	add_access(report, &redundant, &tally->redundant, tally->sequences);
}

#define ADVICE(action, rationale) JSON_OF({ "action", action }, { "rationale", rationale })

static cJSON *advise(const struct sequence_tally *tally, bool degraded)
{
	size_t capabilities_at_fault = 0, artifacts_reread = 0;

	for_each_count(node, tally->redundant_capabilities)
		capabilities_at_fault +=
			count_at(node) >= REPEATED && capability_named(g_tree_node_key(node));
	for (unsigned label = 0; label < LABEL_COUNT; label++)
		artifacts_reread += tally->redundant.counts[label] >= REPEATED;
	if (!tally->sequences)
		return ADVICE(
			"improve_coverage",
			"No state-gathering sequence was seen. That is no evidence that the commands are complete.");
	if (degraded)
		return ADVICE("improve_coverage",
			      "A store could not be read whole, so the rates may mislead.");
	if (capabilities_at_fault >= REPEATED && artifacts_reread >= REPEATED)
		return ADVICE(
			"plan_startup_envelope",
			"Several capabilities keep reading several artifacts that a command had given them.");
	if (tally->raw.sequences >= REPEATED || artifacts_reread)
		return ADVICE(
			"targeted_guidance",
			"Add what is read most to the output of its command, or tell agents to trust that output.");
	return ADVICE("close", "Agents do not repeatedly go to the files after a command.");
}

void metrics_add_recommendation(cJSON *report, const struct sequence_tally *tally)
{
	cJSON *caveats = cJSON_AddArrayToObject(report, "confidence_caveats");
	bool degraded = false;

	for_each_json(row, json_member(report, "runtime_coverage"))
		degraded |= json_member_is(row, "status", "degraded");
	json_append_text(caveats, !tally->sequences ? "no_state_sequences" : NULL);
	json_append_text(caveats, degraded ? "runtime_coverage_degraded" : NULL);
	json_append_text(caveats, tally->undated ? "undated_records_not_measured" : NULL);
	json_append_text(caveats, tally->unsized ? "tokens_underestimated" : NULL);
	cJSON_AddItemToObject(report, "startup_recommendation", advise(tally, degraded));
}

static int by_count_falling(const void *left, const void *right)
{
	size_t a = count_at(*(GTreeNode *const *)left), b = count_at(*(GTreeNode *const *)right);

	return (a < b) - (a > b);
}

void metrics_add_sessions(cJSON *report, const struct sequence_tally *tally, const char *salt)
{
	cJSON *object = cJSON_AddObjectToObject(report, "redundant_sequences_by_session");
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();

	for_each_count(node, tally->redundant_sessions)
		g_ptr_array_add(nodes, node);
	g_ptr_array_sort(nodes, by_count_falling);
	for (guint i = 0; i < MIN(nodes->len, SESSIONS_NAMED); i++) {
		g_autofree char *pseudonym = g_compute_hmac_for_string(
			G_CHECKSUM_SHA256, (const guchar *)salt, strlen(salt),
			g_tree_node_key(nodes->pdata[i]), -1);
		pseudonym[PSEUDONYM_DIGITS] = '\0';
		json_add_count(object, pseudonym, count_at(nodes->pdata[i]));
	}
}
