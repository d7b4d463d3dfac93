#include "corpus/contract.h"

#include <math.h>

#include "corpus/moment.h"

#define CHOICES(...) .choices = ARGS(__VA_ARGS__)
#define SIGNALS CHOICES("decision", "correction", "question")
#define FIELDS(...) ((const struct contract_field[]){ __VA_ARGS__, { 0 } })

/* clang-format off */
const struct contract_field metadata_fields[] = {
	{ .key = "extracted_at", .type = CONTRACT_TIME },
	{ .key = "runtimes", .type = CONTRACT_TEXTS },
	{ .key = "adapter_version", .type = CONTRACT_NAME },
	{ .key = "families", .type = CONTRACT_OBJECT },
	{ .key = "total_records", .type = CONTRACT_COUNT },
	{ .key = "errors", .type = CONTRACT_TEXTS, .optional = true },
	{ 0 },
};

const struct contract_field family_fields[] = {
	{ .key = "count", .type = CONTRACT_COUNT },
	{ .key = "status", CHOICES("ok", "partial", "missing") },
	{ .key = "error", .optional = true },
	{ 0 },
};

const struct contract_field provenance_fields[] = {
	{ .key = "source_id", .type = CONTRACT_NAME },
	{ .key = "timestamp", .type = CONTRACT_TIME },
	{ .key = "project_id", .type = CONTRACT_NAME },
	{ .key = "project_path", .optional = true },
	{ .key = "session_id", .optional = true },
	{ .key = "source_kind", .type = CONTRACT_NAME },
	{ .key = "runtime", .type = CONTRACT_NAME },
	{ .key = "adapter_version", .type = CONTRACT_NAME },
	{ .key = "data", .type = CONTRACT_OBJECT },
	{ 0 },
};

const struct contract_field *const data_fields[FAMILY_COUNT] = {
	[FAMILY_INSTRUCTIONS] = FIELDS(
		{ .key = "doc_type", .type = CONTRACT_NAME },
		{ .key = "name", .type = CONTRACT_NAME },
		{ .key = "description", .optional = true },
		{ .key = "memory_type", .optional = true },
		{ .key = "content" },
		{ .key = "scope", CHOICES("global", "project") }),
	[FAMILY_HISTORY] = FIELDS(
		{ .key = "prompt" },
		{ .key = "signal_type", SIGNALS }),
	[FAMILY_TURNS] = FIELDS(
		{ .key = "actor", CHOICES("user", "assistant") },
		{ .key = "content" },
		{ .key = "preceding_context", .optional = true },
		{ .key = "signal_type", .optional = true, SIGNALS }),
	[FAMILY_CONFIG] = FIELDS(
		{ .key = "config_type", .type = CONTRACT_NAME },
		{ .key = "file_path", .optional = true },
		{ .key = "signals", .type = CONTRACT_TEXTS }),
};
/* clang-format on */

static bool holds_only_strings(const cJSON *array)
{
	const cJSON *item;

	cJSON_ArrayForEach(item, array)
		if (!cJSON_IsString(item))
			return false;
	return cJSON_IsArray(array);
}

/* What the value would have to be; NULL if it is that. */
static const char *unmet_type(enum contract_type type, const cJSON *value)
{
	const char *text = cJSON_GetStringValue(value);
	double number = cJSON_GetNumberValue(value);
	g_autoptr(GDateTime) time = type == CONTRACT_TIME ? time_parse(text) : NULL;

	switch (type) {
	case CONTRACT_TEXT:
		return text ? NULL : "a string";
	case CONTRACT_NAME:
		return text && *text ? NULL : "a string with something in it";
	case CONTRACT_TIME:
		return time ? NULL : "a time in ISO 8601";
	case CONTRACT_COUNT:
		return number >= 0 && number == floor(number) ? NULL : "a count";
	case CONTRACT_OBJECT:
		return cJSON_IsObject(value) ? NULL : "an object";
	default:
		return holds_only_strings(value) ? NULL : "an array of strings";
	}
}

char *contract_breach(const struct contract_field *field, const cJSON *object)
{
	const cJSON *value = json_member(object, field->key);

	if (!value || cJSON_IsNull(value))
		return field->optional ? NULL : g_strdup("is missing");
	const char *unmet = unmet_type(field->type, value);
	if (unmet)
		return g_strconcat("is not ", unmet, NULL);
	if (!field->choices || g_strv_contains(field->choices, value->valuestring))
		return NULL;
	g_autofree char *choices = g_strjoinv(", ", (char **)field->choices);
	return g_strconcat("is not one of ", choices, NULL);
}
