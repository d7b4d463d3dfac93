#include "corpus/contract.h"

#include <math.h>

#include "corpus/member.h"
#include "corpus/moment.h"

#define CHOICES(...) .choices = ((const char *const[]){ __VA_ARGS__, NULL })
#define SIGNALS CHOICES("decision", "correction", "question")
#define FIELDS(...) ((const struct contract_field[]){ __VA_ARGS__, { 0 } })

/* clang-format off */
const struct contract_field metadata_fields[] = {
	{ .key = "extracted_at", .type = FIELD_TIME },
	{ .key = "runtimes", .type = FIELD_TEXTS },
	{ .key = "adapter_version", .type = FIELD_NAME },
	{ .key = "families", .type = FIELD_OBJECT },
	{ .key = "total_records", .type = FIELD_COUNT },
	{ .key = "errors", .type = FIELD_TEXTS, .optional = true },
	{ 0 },
};

const struct contract_field family_fields[] = {
	{ .key = "count", .type = FIELD_COUNT },
	{ .key = "status", CHOICES("ok", "partial", "missing") },
	{ .key = "error", .optional = true },
	{ 0 },
};

const struct contract_field provenance_fields[] = {
	{ .key = "source_id", .type = FIELD_NAME },
	{ .key = "timestamp", .type = FIELD_TIME },
	{ .key = "project_id", .type = FIELD_NAME },
	{ .key = "project_path", .optional = true },
	{ .key = "session_id", .optional = true },
	{ .key = "source_kind", .type = FIELD_NAME },
	{ .key = "runtime", .type = FIELD_NAME },
	{ .key = "adapter_version", .type = FIELD_NAME },
	{ .key = "data", .type = FIELD_OBJECT },
	{ 0 },
};

const struct contract_field *const data_fields[FAMILY_COUNT] = {
	[FAMILY_INSTRUCTIONS] = FIELDS(
		{ .key = "doc_type", .type = FIELD_NAME },
		{ .key = "name", .type = FIELD_NAME },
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
		{ .key = "config_type", .type = FIELD_NAME },
		{ .key = "file_path", .optional = true },
		{ .key = "signals", .type = FIELD_TEXTS }),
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
static const char *unmet_type(enum field_type type, const cJSON *value)
{
	const char *text = cJSON_GetStringValue(value);
	double number = cJSON_GetNumberValue(value);
	g_autoptr(GDateTime) time = type == FIELD_TIME ? time_parse(text) : NULL;

	switch (type) {
	case FIELD_TEXT:
		return text ? NULL : "a string";
	case FIELD_NAME:
		return text && *text ? NULL : "a string with something in it";
	case FIELD_TIME:
		return time ? NULL : "a time in ISO 8601";
	case FIELD_COUNT:
		return number >= 0 && number == floor(number) ? NULL : "a count";
	case FIELD_OBJECT:
		return cJSON_IsObject(value) ? NULL : "an object";
	default:
		return holds_only_strings(value) ? NULL : "an array of strings";
	}
}

char *contract_breach(const struct contract_field *field, const cJSON *object)
{
	const cJSON *value = member(object, field->key);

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
