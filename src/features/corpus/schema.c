#include "features/corpus/schema.h"

#include <math.h>

#include "features/corpus/moment.h"

#define CHOICES(...) .choices = ARGS(__VA_ARGS__)
#define SIGNALS CHOICES("decision", "correction", "question")
#define FIELDS(...) ((const struct corpus_field[]){ __VA_ARGS__, { 0 } })

/* clang-format off */
const struct corpus_field metadata_fields[] = {
	{ .key = "extracted_at", .type = CORPUS_TIME },
	{ .key = "runtimes", .type = CORPUS_TEXTS },
	{ .key = "adapter_version", .type = CORPUS_NAME },
	{ .key = "families", .type = CORPUS_OBJECT },
	{ .key = "total_records", .type = CORPUS_COUNT },
	{ .key = "errors", .type = CORPUS_TEXTS, .optional = true },
	{ 0 },
};

const struct corpus_field family_fields[] = {
	{ .key = "count", .type = CORPUS_COUNT },
	{ .key = "status", CHOICES("ok", "partial", "missing") },
	{ .key = "error", .optional = true },
	{ 0 },
};

const struct corpus_field provenance_fields[] = {
	{ .key = "source_id", .type = CORPUS_NAME },
	{ .key = "timestamp", .type = CORPUS_TIME },
	{ .key = "project_id", .type = CORPUS_NAME },
	{ .key = "project_path", .optional = true },
	{ .key = "session_id", .optional = true },
	{ .key = "source_kind", .type = CORPUS_NAME },
	{ .key = "runtime", .type = CORPUS_NAME },
	{ .key = "adapter_version", .type = CORPUS_NAME },
	{ .key = "data", .type = CORPUS_OBJECT },
	{ 0 },
};

const struct corpus_field *const data_fields[FAMILY_COUNT] = {
	[FAMILY_INSTRUCTIONS] = FIELDS(
		{ .key = "doc_type", .type = CORPUS_NAME },
		{ .key = "name", .type = CORPUS_NAME },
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
		{ .key = "config_type", .type = CORPUS_NAME },
		{ .key = "file_path", .optional = true },
		{ .key = "signals", .type = CORPUS_TEXTS }),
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
static const char *unmet_type(enum corpus_type type, const cJSON *value)
{
	const char *text = cJSON_GetStringValue(value);
	double number = json_number(value);
	g_autoptr(GDateTime) time = type == CORPUS_TIME ? time_parse(text) : NULL;

	switch (type) {
	case CORPUS_TEXT:
		return text ? NULL : "a string";
	case CORPUS_NAME:
		return text && *text ? NULL : "a string with something in it";
	case CORPUS_TIME:
		return time ? NULL : "a time in ISO 8601";
	case CORPUS_COUNT:
		return number >= 0 && number == floor(number) ? NULL : "a count";
	case CORPUS_OBJECT:
		return cJSON_IsObject(value) ? NULL : "an object";
	default:
		return holds_only_strings(value) ? NULL : "an array of strings";
	}
}

char *corpus_field_fault(const struct corpus_field *field, const cJSON *object)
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
