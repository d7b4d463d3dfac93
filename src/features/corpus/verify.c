/* Checks a corpus against its contract. */
#include "features/corpus/corpus.h"

#include <sys/stat.h>

#include "format/json/schema.h"
#include "scan/scanner.h"

#define FINDING_LIMIT 100
#define CAP_WITHOUT_INSTRUCTIONS 60
#define AGAIN "run `git agentera corpus extract` to write the corpus anew"

static const struct rule
	syntax_rule = { .id = "corpus-syntax", .level = LEVEL_ERROR, .hint = AGAIN },
	envelope_rule = { .id = "corpus-envelope", .level = LEVEL_ERROR, .hint = AGAIN },
	field_rule = { .id = "corpus-field", .level = LEVEL_ERROR, .hint = AGAIN },
	count_rule = { .id = "corpus-count", .level = LEVEL_ERROR, .hint = AGAIN },
	id_rule = { .id = "corpus-id", .level = LEVEL_ERROR, .hint = AGAIN },
	secret_rule = { .id = "corpus-secret", .level = LEVEL_WARNING, .hint = AGAIN },
	private_rule = { .id = "corpus-private",
			 .level = LEVEL_WARNING,
			 .hint = "run `chmod 600` on it" };

#define FIELDS(...) ((const struct json_field[]){ __VA_ARGS__, { 0 } })
#define SIGNALS ARGS("decision", "correction", "question")

/* clang-format off */
static const struct json_field family_fields[] = {
	{ "count", .type = JSON_COUNT },
	{ "status", .choices = ARGS("ok", "partial", "missing") },
	{ "error", JSON_STRING, .optional = true },
	{ 0 },
};

static const struct json_field metadata_fields[] = {
	{ "extracted_at", .type = JSON_TIME },
	{ "runtimes", JSON_STRING, .list = true },
	{ "adapter_version", .type = JSON_TEXT },
	{ "families", .type = JSON_OBJECT },
	{ "total_records", .type = JSON_COUNT },
	{ "errors", JSON_STRING, .optional = true, .list = true },
	{ 0 },
};

static const struct json_field record_fields[] = {
	{ "source_id", .type = JSON_TEXT },
	{ "timestamp", .type = JSON_TIME },
	{ "project_id", .type = JSON_TEXT },
	{ "project_path", JSON_STRING, .optional = true },
	{ "session_id", JSON_STRING, .optional = true },
	{ "source_kind", .type = JSON_TEXT },
	{ "runtime", .type = JSON_TEXT },
	{ "adapter_version", .type = JSON_TEXT },
	{ "data", .type = JSON_OBJECT },
	{ 0 },
};

static const struct json_field *const data_fields[FAMILY_COUNT] = {
	[FAMILY_INSTRUCTIONS] = FIELDS(
		{ "doc_type", .type = JSON_TEXT },
		{ "name", .type = JSON_TEXT },
		{ "description", JSON_STRING, .optional = true },
		{ "memory_type", JSON_STRING, .optional = true },
		{ "content", .type = JSON_STRING },
		{ "scope", .choices = ARGS("global", "project") }),
	[FAMILY_HISTORY] = FIELDS(
		{ "prompt", .type = JSON_STRING },
		{ "signal_type", .choices = SIGNALS }),
	[FAMILY_TURNS] = FIELDS(
		{ "actor", .choices = ARGS("user", "assistant") },
		{ "content", .type = JSON_STRING },
		{ "preceding_context", JSON_STRING, .optional = true },
		{ "signal_type", .optional = true, .choices = SIGNALS }),
	[FAMILY_CONFIG] = FIELDS(
		{ "config_type", .type = JSON_TEXT },
		{ "file_path", JSON_STRING, .optional = true },
		{ "signals", JSON_STRING, .list = true }),
};
/* clang-format on */

struct tally {
	const char *name;
	struct position where;
	GPtrArray *findings;
	size_t errors, warnings;
	size_t records; /* with those of a runtime's own kinds */
	size_t counts[FAMILY_COUNT];
	GHashTable *ids;
	GHashTable *runtimes; /* that records name */
	bool has_records;
	cJSON *metadata;
	struct position metadata_at;
};

G_GNUC_PRINTF(3, 4)
static void find(struct tally *tally, const struct rule *rule, const char *format, ...)
{
	size_t *count = rule->level == LEVEL_ERROR ? &tally->errors : &tally->warnings;
	FORMAT_INTO(message, format);

	if (++*count <= FINDING_LIMIT)
		findings_add(tally->findings, rule, tally->name, tally->where, "%s", message);
}

static void check_fields(struct tally *tally, const cJSON *object, const char *prefix,
			 const struct json_field *fields)
{
	g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);

	json_check(&(struct json_check){ .faults = faults }, prefix, object, fields);
	for_each_ptr(const char, fault, faults)
		find(tally, &field_rule, "%s", fault);
}

static void check_secrets(struct tally *tally, const cJSON *value)
{
	struct scan_hit hit;

	if (cJSON_IsString(value) && scan_first(slice_of(value->valuestring), SCAN_SECRETS, &hit))
		find(tally, &secret_rule, "this record holds %s", hit.what);
	for_each_json(inner, value)
		check_secrets(tally, inner);
}

/* Ids need only differ within a runtime. */
static void check_identity(struct tally *tally, const cJSON *record)
{
	const char *runtime = json_string(record, "runtime"),
		   *id = json_string(record, "source_id");

	if (!runtime || !*runtime || !id)
		return;
	g_autofree char *key = g_strconcat(runtime, "\n", id, NULL);
	if (!seen_add(tally->ids, key))
		find(tally, &id_rule, "the source_id '%s' is repeated", id);
	if (g_hash_table_size(tally->runtimes) < FINDING_LIMIT)
		g_hash_table_add(tally->runtimes, g_strdup(runtime));
}

static void check_record(const cJSON *record, struct position where, void *data)
{
	struct tally *tally = data;
	const cJSON *payload = json_member(record, "data");

	tally->where = where;
	tally->records++;
	if (!cJSON_IsObject(record)) {
		find(tally, &field_rule, "this record is not an object");
		return;
	}
	check_fields(tally, record, "", record_fields);
	check_identity(tally, record);
	check_secrets(tally, payload);
	for (enum family_id family = 0; family < FAMILY_COUNT; family++) {
		if (!json_member_is(record, "source_kind", family_names[family]))
			continue;
		tally->counts[family]++;
		if (cJSON_IsObject(payload))
			check_fields(tally, payload, "data.", data_fields[family]);
	}
	if (json_member_is(payload, "doc_type", "claude_memory") &&
	    json_member_is(payload, "scope", "global"))
		find(tally, &field_rule, "'data.scope' of a claude_memory is not project");
}

static void check_member(const char *key, const cJSON *value, struct position where, void *data)
{
	struct tally *tally = data;
	bool is_records = !strcmp(key, "records");

	tally->where = where;
	if (!is_records && strcmp(key, "metadata")) {
		find(tally, &envelope_rule, "'%s' is neither 'metadata' nor 'records'", key);
	} else if (is_records ? tally->has_records : tally->metadata != NULL) {
		find(tally, &envelope_rule, "'%s' is repeated", key);
	} else if (is_records) {
		tally->has_records = true;
		if (!cJSON_IsArray(value))
			find(tally, &envelope_rule, "'records' is not an array");
	} else {
		tally->metadata = cJSON_Duplicate(value, true);
		tally->metadata_at = where;
	}
}

static void check_count(struct tally *tally, const cJSON *object, const char *prefix,
			const char *key, size_t actual)
{
	const cJSON *told = json_member(object, key);

	if (cJSON_IsNumber(told) && told->valuedouble != (double)actual)
		find(tally, &count_rule, "'%s%s' is %.15g, but the records number %zu", prefix, key,
		     told->valuedouble, actual);
}

static void check_family(struct tally *tally, const cJSON *families, enum family_id id)
{
	const cJSON *family = json_member(families, family_names[id]);
	g_autofree char *prefix = g_strdup_printf("metadata.families.%s.", family_names[id]);
	size_t count = tally->counts[id];

	check_fields(tally, families, "metadata.families.",
		     FIELDS({ family_names[id], JSON_OBJECT, .fields = family_fields }));
	check_count(tally, family, prefix, "count", count);
	if (json_member_is(family, "status", "missing") && count)
		find(tally, &count_rule, "'%sstatus' is missing, but the family has records",
		     prefix);
	if (json_member_is(family, "status", "ok") && json_string(family, "error"))
		find(tally, &field_rule, "'%serror' is given, but the status is ok", prefix);
}

static void check_runtimes(struct tally *tally, const cJSON *listed)
{
	if (!listed->child)
		find(tally, &count_rule, "'metadata.runtimes' is empty");
	for_each_json(name, listed)
		if (cJSON_IsString(name))
			g_hash_table_remove(tally->runtimes, name->valuestring);
	g_autofree const char **unlisted =
		(const char **)g_hash_table_get_keys_as_array(tally->runtimes, NULL);
	for (const char **runtime = unlisted; *runtime; runtime++)
		find(tally, &count_rule, "'metadata.runtimes' lacks '%s', which has records",
		     *runtime);
}

static void check_metadata(struct tally *tally, const cJSON *metadata)
{
	const cJSON *families = json_member(metadata, "families");

	tally->where = tally->metadata_at;
	if (!tally->has_records)
		find(tally, &envelope_rule, "'records' is missing");
	if (!cJSON_IsObject(metadata)) {
		find(tally, &envelope_rule, "'metadata' is %s",
		     metadata ? "not an object" : "missing");
		return;
	}
	check_fields(tally, metadata, "metadata.", metadata_fields);
	check_count(tally, metadata, "metadata.", "total_records", tally->records);
	for (enum family_id id = 0; cJSON_IsObject(families) && id < FAMILY_COUNT; id++)
		check_family(tally, families, id);
	if (cJSON_IsArray(json_member(metadata, "runtimes")))
		check_runtimes(tally, json_member(metadata, "runtimes"));
}

static cJSON *report_of(const struct tally *tally)
{
	const size_t *counts = tally->counts;
	bool has_talk = counts[FAMILY_HISTORY] || counts[FAMILY_TURNS];
	bool has_all = counts[FAMILY_INSTRUCTIONS] && counts[FAMILY_HISTORY] &&
		       counts[FAMILY_TURNS] && counts[FAMILY_CONFIG];
	const char *mode = has_all                                   ? "full"
			   : has_talk || counts[FAMILY_INSTRUCTIONS] ? "partial"
			   : counts[FAMILY_CONFIG]                   ? "minimal"
								     : "empty";
	cJSON *report = cJSON_CreateObject();

	cJSON_AddBoolToObject(report, "valid", !tally->errors);
	json_add_count(report, "errors", tally->errors);
	json_add_count(report, "warnings", tally->warnings);
	cJSON_AddItemToObject(report, "findings", findings_to_json(tally->findings));
	json_add_count(report, "total_records", tally->records);
	cJSON_AddStringToObject(report, "mode", mode);
	if (has_talk && !counts[FAMILY_INSTRUCTIONS])
		json_add_count(report, "confidence_cap", CAP_WITHOUT_INSTRUCTIONS);
	cJSON *families = cJSON_AddObjectToObject(report, "families");
	cJSON *absent = cJSON_AddArrayToObject(report, "absent_families");
	for (enum family_id id = 0; id < FAMILY_COUNT; id++) {
		json_add_count(families, family_names[id], counts[id]);
		json_append_text(absent, counts[id] ? NULL : family_names[id]);
	}
	return report;
}

cJSON *corpus_verify(FILE *stream, const char *name, GPtrArray *findings, GError **err)
{
	g_autoptr(GHashTable) ids = seen_new();
	g_autoptr(GHashTable) runtimes =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GError) failure = NULL;
	struct tally tally = { name, .findings = findings, .ids = ids, .runtimes = runtimes };
	const struct corpus_visitor visitor = { check_member, check_record, &tally };
	struct stat status;

	if (!fstat(fileno(stream), &status) && S_ISREG(status.st_mode) &&
	    status.st_mode & (S_IRGRP | S_IROTH))
		find(&tally, &private_rule, "other users may read this file");
	bool whole = corpus_parse(stream, &visitor, &failure);
	g_autoptr(cJSON) metadata = tally.metadata;
	if (whole) {
		check_metadata(&tally, metadata);
	} else if (failure->code == ERROR_REFUSED) {
		tally.where = error_position(failure);
		find(&tally, &syntax_rule, "%s", failure->message);
	} else {
		error_fatal(err, "%s: %s", name, failure->message);
		return NULL;
	}
	return report_of(&tally);
}
